"""A voice's dictionary, and the id that its card stores."""

import gzip
import json

import pytest

from tests.text.english import CONFIG
from tf_tts import UserError
from tf_tts.packs.dictionary import LEXICON, read_text_config, write_dictionary
from tf_tts.packs.files import PackFiles
from tf_tts.packs.old_formats import from_model_json_1

STORED = json.loads(json.dumps(CONFIG.to_json()))
OTHER = gzip.compress(b"two\tT UW1\n", mtime=0)
WITHOUT_ID = {key: value for key, value in STORED.items() if key != "dictionary"}


def test_the_stored_id_is_believed_and_a_stored_copy_wins(tmp_path):
    assert STORED["dictionary"] == "cmudict"
    assert read_text_config(PackFiles(str(tmp_path)), STORED) == CONFIG
    with pytest.raises(UserError, match="lexicon.tsv.gz is missing"):
        read_text_config(PackFiles(str(tmp_path)), WITHOUT_ID | {"dictionary": None})
    write_dictionary(str(tmp_path), CONFIG)
    assert not read_text_config(PackFiles(str(tmp_path)), WITHOUT_ID | {"dictionary": None}).has_cmu_dictionary
    (tmp_path / LEXICON).write_bytes(OTHER)
    assert read_text_config(PackFiles(str(tmp_path)), STORED).lexicon == OTHER


def test_a_card_without_an_id_gets_its_dictionarys(tmp_path):
    def migrated(reading):
        card = from_model_json_1({"settings": {}, "reading": reading}, (tmp_path / LEXICON).read_bytes)
        return read_text_config(PackFiles(str(tmp_path)), card["reading"])

    assert migrated(WITHOUT_ID | {"uses_package_dictionary": True}) == CONFIG
    write_dictionary(str(tmp_path), CONFIG)
    assert migrated(WITHOUT_ID) == CONFIG
    (tmp_path / LEXICON).write_bytes(OTHER)
    assert (migrated(WITHOUT_ID).dictionary_id, migrated(WITHOUT_ID).dictionary) == (None, {"two": "T UW1"})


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
        read_text_config(PackFiles(str(tmp_path)), STORED)
