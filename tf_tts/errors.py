"""The one exception that means "the input is wrong", as opposed to "the program is wrong"."""


class UserError(Exception):
    """A mistake that the user can mend. The message names the cause and the remedy."""
