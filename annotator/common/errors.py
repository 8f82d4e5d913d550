"""The one error that a user can cause."""


class UserError(Exception):
    """One sentence that names the cause and the way out. Pages and commands show it as it is."""
