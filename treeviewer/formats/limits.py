"""How a format refuses a file, and the sizes past which all of them do."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from treeviewer.model.errors import FileError, InvalidTreeError, TreeviewerError

MAX_FILE_BYTES = 500_000_000
MAX_POINTS = 5_000_000
MAY_BE_CUT = "The file stops abruptly, so its last values may be cut short or missing."


class FormatError(TreeviewerError):
    """Why a file cannot be read or written, as a sentence that will follow its path."""


class SomethingElse(FormatError):
    """The file is sound and was never meant as a tree, as the scan beside its mask is."""


class GreyValues(SomethingElse):
    """It is an image and no mask, so it would have to be segmented."""


class NoVessels(GreyValues):
    """Nor can it be segmented unasked. Reading reports it as `UnclearImage`."""


class UnclearImage(FileError):
    """A grey image that gives no tree by default, and may with settings of the user's."""

    def __str__(self) -> str:
        return f"{super().__str__()} To choose the settings yourself, use 'treeviewer segment'."


class SegmentNeeded(FormatError):
    """Only the user can say what to trace. Reading reports it as `UnclearSegment`."""

    def __init__(self, cause: str, on_offer: Mapping[str, str]) -> None:
        super().__init__(cause)
        self.on_offer = on_offer


class UnclearSegment(FileError):
    def __init__(self, path: Path, cause: str, on_offer: Mapping[str, str]) -> None:
        super().__init__(path, cause)
        self.args = path, cause, on_offer
        self.on_offer = on_offer
        """What the file calls each segment or class, by the word that asks for it. The names must not be saved."""


class DamagedError(FormatError):
    def __init__(self, fault: str) -> None:
        super().__init__(f"the file is damaged or cut short: {fault}.")


def check_size(size: int, what: str = "the file") -> None:
    if size > MAX_FILE_BYTES:
        raise FormatError(f"{what} is {size / 1e6:,.1f} MB, and the limit is {MAX_FILE_BYTES / 1e6:,g} MB.")


def check_count(count: int, things: str = "points") -> None:
    if count > MAX_POINTS:
        raise FormatError(f"it has {count:,} {things}, and the limit is {MAX_POINTS:,}.")


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Report whatever the user can put right as a `FileError` about `path`."""
    try:
        yield
    except SegmentNeeded as error:
        raise UnclearSegment(path, str(error), error.on_offer) from error
    except NoVessels as error:
        raise UnclearImage(path, str(error)) from error
    except (FormatError, InvalidTreeError) as error:
        cause = str(error)
        raise FileError(path, cause[0].lower() + cause[1:]) from error
    except FileNotFoundError as error:
        raise FileError(path, "there is no such file or folder.") from error
    except OSError as error:
        raise FileError(path, f"cannot be read ({error.strerror or error}).") from error
