"""The one error that a user can cause."""


class UserError(Exception):
    """One sentence that names the cause and the way out, in words that suit a page, a command and Python.

    Where an option is the way out, `option` is its Python keyword. The command line then adds the flag.
    """

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option
