"""Small Word files, written by hand."""

import zipfile
from xml.sax.saxutils import escape

MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_NAMESPACES = (
    f'xmlns:w="{MAIN}" xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)


def setting(name, value=None):
    return f"<w:{name}/>" if value is None else f'<w:{name} w:val="{value}"/>'


def element(name, *children):
    return f"<w:{name}>{''.join(children)}</w:{name}>"


def run(text, *properties):
    return element("r", element("rPr", *properties), f'<w:t xml:space="preserve">{escape(text)}</w:t>')


def paragraph(*content, style=None, own=""):
    """Content that is not XML is a run."""
    runs = (each if each.startswith(("<w:", "<m:")) else run(each) for each in content)
    return element("p", element("pPr", setting("pStyle", style) if style else "", own), *runs)


def style(name, title, *settings):
    return f'<w:style w:styleId="{name}">{setting("name", title)}{"".join(settings)}</w:style>'


def field_start(code):
    steps = '<w:fldChar w:fldCharType="begin"/>', element("instrText", code), '<w:fldChar w:fldCharType="separate"/>'
    return "".join(element("r", each) for each in steps)


FIELD_END = element("r", '<w:fldChar w:fldCharType="end"/>')


def _relationships(targets):
    listed = (f'<Relationship Type="http://example.org/{kind}" Target="{name}"/>' for kind, name in targets.items())
    return f"<Relationships>{''.join(listed)}</Relationships>"


def write_docx(path, body, *, properties="", files=None, **parts):
    """`parts` are the insides of styles, numbering, footnotes and so on. `files` add to the archive, or replace."""
    written = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": _relationships({"officeDocument": "/word/document.xml", "core-properties": "docProps/core.xml"}),
        "docProps/core.xml": f'<properties xmlns="http://purl.org/dc/elements/1.1/">{properties}</properties>',
        "word/_rels/document.xml.rels": _relationships({kind: f"{kind}.xml" for kind in parts}),
        "word/document.xml": f"<w:document {_NAMESPACES}>{element('body', *body)}</w:document>",
        **{f"word/{kind}.xml": f"<w:{kind} {_NAMESPACES}>{inside}</w:{kind}>" for kind, inside in parts.items()},
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (written | (files or {})).items():
            archive.writestr(name, content)
    return path
