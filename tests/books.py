"""Small EPUBs, and what an audio file holds."""

import io
import re
import zipfile

import av
import numpy as np

CONTAINER = (
    '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
    '<rootfile full-path="book/package.opf"/></rootfiles></container>'
)
PAGES = {
    "text/z one.xhtml": "<h1>One</h1><p>The cat sat.</p>",
    "text/rest.xhtml": "<p>It slept.</p>",
    "text/café.xhtml": '<h1>Two</h1><p>The dog ran.</p><h1 id="three">Three</h1><p>The end.</p>',
}
CONTENTS = {"text/z%20one.xhtml": "The Cat", "text/caf%C3%A9.xhtml": "The Dog", "text/café.xhtml#three": "Last & least"}


def picture(codec="png"):
    encoder = av.CodecContext.create(codec, "w")
    encoder.width, encoder.height, encoder.time_base = 16, 16, 1
    encoder.pix_fmt = "rgb24" if codec == "png" else "yuvj420p"
    frame = av.VideoFrame.from_ndarray(np.full((16, 16, 3), 99, np.uint8), format="rgb24")
    return bytes([*encoder.encode(frame), *encoder.encode(None)][0])


def write_epub(path, version=3, pages=PAGES, contents=CONTENTS, extra=(), folder="", manifest=None, language=""):
    """The archive and the manifest list the pages in the reverse of the spine's order.

    `manifest` replaces the pages' items. The spine names those as p0, p1 and so on.
    """
    labels = {link: title.replace("&", "&amp;") for link, title in contents.items()}
    if version == 3:
        listing = '<item id="toc" href="toc" properties="nav"/><item href="cover" properties="cover-image"/>'
        links = "".join(f'<li><a href="{link}">{title}</a></li>' for link, title in labels.items())
        toc = f'<html><nav epub:type="landmarks"><a href="text/rest.xhtml">No</a></nav><nav epub:type="toc"><ol>{links}'
    else:
        listing = '<item id="toc" href="toc" media-type="application/x-dtbncx+xml"/><item id="art" href="cover"/>'
        points = (f'<navLabel><text>{title}</text></navLabel><content src="{link}"/>' for link, title in labels.items())
        toc = f"<ncx><navMap>{''.join(f'<navPoint>{point}</navPoint>' for point in points)}</navMap></ncx>"
    items = [f'<item id="p{index}" href="{name.replace(" ", "%20")}"/>' for index, name in enumerate(pages)]
    count = len(re.findall(r' id="p\d', manifest)) if manifest else len(pages)
    spine = "".join(f'<itemref idref="p{index}"/>' for index in range(count))
    package = (
        '<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/"><metadata>'
        '<dc:title>Pets</dc:title><dc:creator>Zoë</dc:creator><meta name="cover" content="art"/>'
        f"<dc:language>{language}</dc:language></metadata>"
        f"<manifest>{listing}{manifest or ''.join(reversed(items))}</manifest>"
        f'<spine><itemref idref="toc" linear="no"/>{spine}</spine></package>'
    )
    files = {"META-INF/container.xml": CONTAINER, "book/package.opf": package, "book/toc": toc, "book/cover": picture()}
    for name, body in reversed(pages.items()):
        files[f"book/{name}"] = f'<?xml version="1.0"?><html><head><title/></head><body>{body}</body></html>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (files | dict(extra)).items():
            archive.writestr(folder + name, content)
    return path


def decoded(content):
    """The codec's name, the rate, and float [samples]."""
    with av.open(io.BytesIO(content)) as file:
        stream, to_float = file.streams.audio[0], av.AudioResampler("flt")
        frames = [each.to_ndarray()[0] for frame in file.decode(stream) for each in to_float.resample(frame)]
        return stream.codec_context.codec.canonical_name, stream.codec_context.sample_rate, np.concatenate(frames)


def assert_sounds_like(audio, rate, speech):
    """Within an encoder's padding, and by the level in each 50 ms."""
    assert 0 <= len(audio) / rate - len(speech.audio) / speech.sample_rate + 0.002 < 0.2
    count = 20 * len(speech.audio) // speech.sample_rate

    def levels(samples, rate):
        return [samples[index * rate // 20 : (index + 1) * rate // 20].std() for index in range(count)]

    expected = levels(speech.audio, speech.sample_rate)
    delays = range(0, len(audio) - count * rate // 20 + 1, rate // 200)
    assert min(np.abs(np.subtract(levels(audio[delay:], rate), expected)).max() for delay in delays) < 0.03
