"""A voice's dictionary, and the id that its card stores."""

import gzip

import pytest

from tests.text.english import CONFIG
from tf_tts import UserError
from tf_tts.store.dictionary import LEXICON, USES_PACKAGE_DICTIONARY, read_text_config, write_dictionary

OTHER = gzip.compress(b"two\tT UW1\n", mtime=0)
WITHOUT_ID = {key: value for key, value in CONFIG.to_json().items() if key != "dictionary"}


def test_the_stored_id_is_believed_and_a_stored_copy_wins(tmp_path):
    assert CONFIG.to_json()["dictionary"] == "cmudict"
    assert read_text_config(str(tmp_path), CONFIG.to_json()) == CONFIG
    with pytest.raises(UserError, match="lexicon.tsv.gz is missing"):
        read_text_config(str(tmp_path), WITHOUT_ID | {"dictionary": None})
    write_dictionary(str(tmp_path), CONFIG)
    assert not read_text_config(str(tmp_path), WITHOUT_ID | {"dictionary": None}).has_cmu_dictionary
    (tmp_path / LEXICON).write_bytes(OTHER)
    assert read_text_config(str(tmp_path), CONFIG.to_json()).lexicon == OTHER


def test_a_card_without_an_id_gets_its_dictionarys(tmp_path):
    assert read_text_config(str(tmp_path), WITHOUT_ID | {USES_PACKAGE_DICTIONARY: True}) == CONFIG
    write_dictionary(str(tmp_path), CONFIG)
    assert read_text_config(str(tmp_path), WITHOUT_ID) == CONFIG
    (tmp_path / LEXICON).write_bytes(OTHER)
    other = read_text_config(str(tmp_path), WITHOUT_ID)
    assert (other.dictionary_id, other.dictionary) == (None, {"two": "T UW1"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "has no words"),
        (b"two\tT UW1\n", "is not gzipped"),
        (OTHER[:-9], "is not gzipped"),
        (OTHER[:10] + b"\xff" * 20, "is not gzipped"),
        (gzip.compress(b"\xff\tT\n"), "is not gzipped UTF-8"),
        (gzip.compress(b"two\n"), "is not .* a tab"),
        (gzip.compress(bytes(1_000_000)) * 5000, "unpacks to over 32,000,000 bytes"),
    ],
    ids=["empty", "plain", "cut", "corrupt", "encoding", "columns", "bomb"],
)
def test_a_damaged_dictionary_is_refused_as_it_is_loaded(content, cause, tmp_path):
    (tmp_path / LEXICON).write_bytes(content)
    with pytest.raises(UserError, match=f"lexicon.tsv.gz is damaged: it {cause}.*Restore"):
        read_text_config(str(tmp_path), CONFIG.to_json())
