"""Values from a study's document, checked against their types. What does not fit raises an ordinary error."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import NoneType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from treeviewer.engine.spaces.metrics import AUTOMATIC, METRICS
from treeviewer.formats.limits import FormatError
from treeviewer.model.errors import TreeviewerError
from treeviewer.study.settings import Settings

MISFITS = ArithmeticError, AttributeError, LookupError, TreeviewerError, TypeError, ValueError
_Record = TypeVar("_Record")
_hints = cache(get_type_hints)


@contextmanager
def part(name: str) -> Iterator[None]:
    """It says where a study that unpacks stops making sense."""
    try:
        yield
    except MISFITS as error:
        raise FormatError(f"it is damaged, or is from a later Treeviewer: {name} cannot be read.") from error


def settings_from(record: dict[str, Any]) -> Settings:
    settings = built(Settings, record)
    if settings.metric not in (AUTOMATIC, *METRICS):
        raise ValueError("the metric is unknown")
    return settings


def built(kind: type[_Record], record: dict[str, Any]) -> _Record:
    hints = _hints(kind)  # type: ignore[arg-type]
    return kind(**{name: checked(value, hints[name]) for name, value in record.items()})


def checked(value: Any, hint: Any) -> Any:
    """The value, if it is of this type; a list stands for a tuple."""
    if get_args(hint)[1:] == (NoneType,):
        return None if value is None else checked(value, get_args(hint)[0])
    if get_origin(hint) is tuple:
        return tuple(checked(item, get_args(hint)[0]) for item in checked(value, list))
    if not isinstance(value, (int, float) if hint is float else hint):
        raise TypeError("a value is of the wrong type")
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError("the study could not be saved again")
    return value
