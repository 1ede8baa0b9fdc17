"""Why a question was not answered. The messages are the command's."""


class Error(Exception):
    """The base of all errors of this package."""


class InputError(Error, ValueError):
    """A board, a tile spec or a mix of options is at fault."""


class LimitError(Error):
    """The job is past a stated limit."""


class MemoryLimitError(LimitError):
    """The job does not fit the memory budget."""


class TimeLimitError(LimitError):
    """The time limit passed."""


class VerificationError(Error):
    """A second route disagreed, or none fits."""
