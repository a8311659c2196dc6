"""Small PDFs, written by hand in Courier, whose glyphs are all 0.6 of its size wide."""

import math
import random
import textwrap

WIDTH, HEIGHT, SIZE, LEADING = 612, 792, 10, 12
_FONTS = {
    "plain": "/BaseFont /Courier /Encoding /WinAnsiEncoding",
    "bold": "/BaseFont /Courier-Bold /Encoding /WinAnsiEncoding",
    "ligatures": "/BaseFont /Courier /Encoding << /BaseEncoding /WinAnsiEncoding /Differences [64 /fi /fl] >>",
    "unmapped": "/BaseFont /Courier /Encoding << /Differences [1 /g1 /g2 /g3 /g4 /g5] >>",
}
_WORDS = "the river ran under a grey bridge while people walked home and spoke of weather bread letters money".split()


def text(x, y, words, size=SIZE, *, font="plain", angle=0, mode=0, word_gap=0, letter_gap=0):
    """`y` is its baseline's distance from the top."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return (
        f"BT /{font} {size} Tf {mode} Tr {word_gap:f} Tw {letter_gap} Tc {cos:f} {sin:f} {-sin:f} {cos:f} {x:f} "
        f"{HEIGHT - y} Tm <{words.encode('cp1252').hex()}> Tj ET"
    )


def lines(x, y, rows, size=SIZE, **options):
    """A row's leading spaces are its indent."""
    return [
        text(x + 0.6 * size * (len(row) - len(row.lstrip())), y + 1.2 * size * at, row.strip(), size, **options)
        for at, row in enumerate(rows)
    ]


def picture(x=0, y=0, width=WIDTH, height=HEIGHT):
    return f"q {width} 0 0 {height} {x} {HEIGHT - y - height} cm /Picture Do Q"


def prose(seed, count):
    """Paragraphs of one sentence each."""
    chance = random.Random(seed)
    return [" ".join(chance.choices(_WORDS, k=chance.randint(12, 70))).capitalize() + "." for _ in range(count)]


def wrapped(paragraphs, columns=70):
    return [row for each in paragraphs for row in textwrap.wrap(each, columns, initial_indent="  ")]


def in_groups(rows, size):
    return [rows[at : at + size] for at in range(0, len(rows), size)]


def _string(words):
    return f"<feff{words.encode('utf-16-be').hex()}>"


def write_pdf(path, pages, *, outline=(), info=None, language="", turned=False, locked=False):
    """A page is a list of drawing commands. An entry of `outline` is a title, a page, a `y` or None, and entries."""
    objects = [None, None]

    def add(body):
        objects.append(body)
        return f"{len(objects)} 0 R"

    def stream(content, keys=""):
        return add(f"<< {keys} /Length {len(content)} >>\nstream\n{content}\nendstream")

    def add_entries(entries, parent):
        own = [add(None) for _ in entries]
        for at, (title, page, y, *children) in enumerate(entries):
            view = "/Fit" if y is None else f"/XYZ 72 {HEIGHT - y} 0"
            links = f"/Next {own[at + 1]}" if own[at + 1 :] else ""
            links += f" /Dest [{kids[page]} {view}]" if page is not None else ""
            links += f" {add_entries(children, own[at])}"
            objects[int(own[at].split()[0]) - 1] = f"<< /Title {_string(title)} /Parent {parent} {links} >>"
        return f"/First {own[0]} /Last {own[-1]}" if own else ""

    fonts = " ".join(f"/{name} {add(f'<< /Type /Font /Subtype /Type1 {keys} >>')}" for name, keys in _FONTS.items())
    image = stream("x", "/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8")
    resources = add(f"<< /Font << {fonts} >> /XObject << /Picture {image} >> >>")
    box = f"/MediaBox [0 0 {HEIGHT} {WIDTH}] /Rotate 90" if turned else f"/MediaBox [0 0 {WIDTH} {HEIGHT}]"
    turn = [f"0 1 -1 0 {HEIGHT} 0 cm"] if turned else []
    contents = [stream(" ".join([*turn, *page])) for page in pages]
    kids = [add(f"<< /Type /Page /Parent 2 0 R {box} /Resources {resources} /Contents {each} >>") for each in contents]
    root = add(None)
    objects[int(root.split()[0]) - 1] = f"<< {add_entries(outline, root)} >>"
    objects[0] = f"<< /Type /Catalog /Pages 2 0 R /Outlines {root} /Lang ({language}) >>"
    objects[1] = f"<< /Type /Pages /Kids [{' '.join(kids)}] /Count {len(kids)} >>"
    trailer = "/Info " + add(f"<< {' '.join(f'/{key} {_string(value)}' for key, value in (info or {}).items())} >>")
    if locked:
        trailer += " /Encrypt " + add(f"<< /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >>")
    body, table = "%PDF-1.4\n", ""
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    count = len(objects) + 1
    end = f"trailer\n<< /Size {count} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF\n"
    path.write_text(f"{body}xref\n0 {count}\n0000000000 65535 f \n{table}{end}", newline="")
    return path
