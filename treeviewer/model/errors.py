"""Errors whose message is one sentence for the user."""

from os import PathLike

LONGEST_MESSAGE = 800
_ENDING = 300
"""The remedy comes last."""


def _readable(message: str) -> str:
    """A message may quote a file, which can hold anything at any length."""
    if len(message) > LONGEST_MESSAGE:
        message = f"{message[:_ENDING]} … {message[-_ENDING:]}"
    return "".join(own if own.isprintable() else _sign_for(own) for own in message)


def _sign_for(character: str) -> str:
    return " " if character.isspace() else "\N{REPLACEMENT CHARACTER}"


class TreeviewerError(Exception):
    """Something that the user can put right. Shown as it is, with no traceback."""

    def __str__(self) -> str:
        return _readable(super().__str__())


class InvalidTreeError(TreeviewerError, ValueError):
    """The arrays or the graph do not describe a tree."""


class FileError(TreeviewerError):
    """A file could not be read or written."""

    def __init__(self, path: str | PathLike[str], cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = _readable(cause)

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class TakenError(FileError):
    """A file is in the way of a result."""

    def __init__(self, path: str | PathLike[str], remedy: str = "pass overwrite=True") -> None:
        super().__init__(path, f"it exists already; choose another name, or {remedy} to replace it.")
        self.args = (path, remedy)


class ClusterError(TreeviewerError):
    """A Dask cluster cannot do the work. No tree or file is to blame."""


class DroppedLeavesWarning(UserWarning):
    """Trees with different leaves were compared on those that they share."""
