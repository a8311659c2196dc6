"""The packs that have names: those built in, and those that pip installed."""

import importlib.util
import json
from pathlib import Path

from tf_tts.errors import UserError
from tf_tts.packs.card import Role
from tf_tts.packs.files import CARD
from tf_tts.packs.optional import PACK_OF_VOICE

# ROLE/NAME, or ROLE/NAME-PRESET where one name has a pack for each of several audio presets.
BUILT_IN = Path(__file__).with_name("built_in")


def built_in_name(folder: str) -> str:
    """Empty for a folder elsewhere."""
    return Path(folder).name.partition("-")[0] if BUILT_IN in Path(folder).parents else ""


def built_in_folders(role: Role) -> dict[str, list[str]]:
    """By name. A pack with several voices has their names in place of its own, and they come first."""
    voices: dict[str, list[str]] = {}
    folders: dict[str, list[str]] = {}
    for card in sorted((BUILT_IN / role.value).glob(f"*/{CARD}")):
        if names := json.loads(card.read_bytes()).get("voices"):
            voices |= {name: [str(card.parent)] for name in names}
        else:
            folders.setdefault(built_in_name(str(card.parent)), []).append(str(card.parent))
    return voices | folders


def _entry_points(role: Role) -> dict[str, str]:
    from importlib import metadata  # here, since it would add a tenth to the start of a built-in voice

    return {each.name: each.value for each in metadata.entry_points(group=f"tf_tts.{role.value}s")}


def names(role: Role) -> list[str]:
    """The built-in ones, the project's own packs, and then any others."""
    added = _entry_points(role)
    return list(dict.fromkeys([*built_in_folders(role), *filter(added.get, PACK_OF_VOICE), *sorted(added)]))


def folders_named(name: str, role: Role) -> list[str]:
    if folders := built_in_folders(role).get(name):
        return folders
    if (package := _entry_points(role).get(name)) is None:
        return []
    # Finding a top-level package runs none of its code, as importing it would.
    spec = importlib.util.find_spec(package) if package.isidentifier() else None
    if not (spec and spec.submodule_search_locations):
        raise UserError(f"The installed {role.value} {name} is damaged: it has no folder {package}. Install it again.")
    return list(spec.submodule_search_locations)[:1]
