"""How a format refuses a file, and the sizes past which all of them do."""

from treeviewer.model.errors import TreeviewerError

MAX_FILE_BYTES = 500_000_000
MAX_POINTS = 5_000_000


class FormatError(TreeviewerError):
    """Why a file cannot be read or written, as a sentence that will follow its path."""


def check_size(size: int, what: str = "the file") -> None:
    if size > MAX_FILE_BYTES:
        raise FormatError(f"{what} is {size / 1e6:,.1f} MB, and the limit is {MAX_FILE_BYTES / 1e6:,g} MB.")


def check_count(count: int, things: str = "points") -> None:
    if count > MAX_POINTS:
        raise FormatError(f"it has {count:,} {things}, and the limit is {MAX_POINTS:,}.")
