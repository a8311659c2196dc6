"""The packs under voices/, as pip would install them. tools/ci/check_install has pip do it."""

import importlib
import re

from tests.support import ROOT

PREFIX = "pack_in_test_"


def pack_contents(folder):
    """The names of its voices, and the folder of its files."""
    text = (ROOT / "voices" / folder / "pyproject.toml").read_text()
    names = re.findall(rf'(?m)^(\w+) = "tf_tts_voice_{folder}"$', text)
    return tuple(names), ROOT / "voices" / folder / re.search(r'package-dir = \{ \w+ = "(.+?)"', text)[1]


def install_packs(site, folders):
    for folder in folders:
        (names, files), package = pack_contents(folder), PREFIX + folder
        (info := site / f"{package}-1.dist-info").mkdir(parents=True)
        (site / package).symlink_to(files)
        (info / "METADATA").write_text(f"Name: {package}\nVersion: 1\n")
        (info / "entry_points.txt").write_text("[tf_tts.voices]\n" + "".join(f"{each} = {package}\n" for each in names))
    importlib.invalidate_caches()
