"""A document as it is spoken."""

from tf_tts.text.documents.form import paragraphs_of, parts_of
from tf_tts.text.documents.formats import parse_text
from tf_tts.text.normalize import normalize


def spoken(text, kind):
    return "|".join(normalize(each.text) for each in paragraphs_of(parts_of(parse_text(text, kind))))
