"""The one exception that means "the input is wrong", as opposed to "the program is wrong"."""

import importlib
from types import ModuleType


class UserError(Exception):
    """A mistake that the user can mend. The message names the cause and the remedy."""


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Imports a module that only one of the package's extras installs."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise UserError(f'{purpose} needs {error.name}. Install the {extra} extra: pip install ".[{extra}]"') from error
