import pytest

from tf_tts.runtime.engine import Engine


@pytest.fixture
def spoken(monkeypatch):
    """The sentences that are said. Saying the one in `stop_at` is like Ctrl-C."""
    say = Engine._say

    class Spoken(list):
        stop_at = None

    def noting(engine, segment, *rest):
        if segment.text == said.stop_at:
            raise KeyboardInterrupt
        said.append(segment.text)
        return say(engine, segment, *rest)

    monkeypatch.setattr(Engine, "_say", noting)
    return (said := Spoken())
