import json

from tests.servers import running


def test_the_client_is_told_of_text_in_another_language_and_the_log_gets_none_of_it(caplog):
    with running() as server:
        (warning,) = json.loads(server.ask("/api/speech", {"text": "Guten Tag, wie geht es Ihnen?"})[1])["warnings"]
    assert "seems to be in German" in warning and "Guten" not in caplog.text + warning
