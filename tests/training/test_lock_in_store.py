"""The lock in a store that only `tf.io.gfile` reaches, as it does gs://. tests/io has the tests for S3."""

import pytest

from tf_tts.errors import UserError
from tf_tts.store import storage
from tf_tts.training.lock import hold_run


def test_a_stale_lock_is_taken_over_and_a_live_one_is_not(caplog):
    storage.write_bytes("ram://locked/.lock", b'{"holder": "a dead trainer", "seconds": 0.1}')
    with hold_run("ram://locked", 5):
        assert "held by a dead trainer" in caplog.text and "without conditional writes" in caplog.text
        with pytest.raises(UserError, match="Another trainer"), hold_run("ram://locked"):
            pass
        storage.write_bytes("ram://locked/file", b"written")
    assert not storage.exists("ram://locked/.lock") and storage.read_bytes("ram://locked/file") == b"written"
