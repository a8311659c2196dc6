import re

from tests.support import ROOT

RANKS = {
    "audio": 0,
    "text": 0,
    "data": 1,
    "models": 2,
    "inference": 3,
    "litert": 4,
    "training": 4,
    "evaluation": 5,
    "tuning": 5,
    "importing": 4,
    "cli": 6,
}


def test_imports_point_down():
    imports = [
        (path, room, other)
        for room in RANKS
        for path in (ROOT / "tf_tts" / room).rglob("*.py")
        for other in re.findall(r"^\s*(?:from|import) tf_tts\.(\w+)", path.read_text(), re.MULTILINE)
    ]
    assert len(imports) > 100
    assert not [(path, other) for path, room, other in imports if RANKS.get(other, -1) > RANKS[room]]
