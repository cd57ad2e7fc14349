"""How far the sheets of an .xls file reach. Each is held as a full rectangle, so one far cell could take all memory."""

import struct
from collections.abc import Iterator, Sequence

from treeviewer.formats.limits import FormatError
from treeviewer.formats.tables.cells import check_cells

SIGNATURE = b"\xd0\xcf\x11\xe0"
_COLUMNS, _MOST_IN_EMPTY_ROWS = 256, 2_000_000
_SHEET, _END = 0x85, 0x0A
_CELLS = {0x02, 0x03, 0x04, 0x05, 0x06, 0xBD, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E}
"""The kinds of record that start with a row and a column."""
_ENTRY = struct.Struct("<64s52xiI4x")
"""Of the directory: a name, the first sector, and a size."""
_SECTORS = {9: 512, 12: 4096}
_SMALL_SECTOR, _SMALL_STREAM = 64, 4096


def check_reach(content: bytes) -> None:
    """Damage raises `ValueError`."""
    try:
        stream, cells = _workbook_stream(content), 0
        starts = [struct.unpack_from("<I", stream, at)[0] for kind, at in _records(stream, 0) if kind == _SHEET]
        for start in starts:
            places = [struct.unpack_from("<HH", stream, at) for kind, at in _records(stream, start) if kind in _CELLS]
            rows, width = {row for row, _ in places}, 1 + max((column for _, column in places), default=0)
            height = 1 + max(rows, default=0)
            if width > _COLUMNS:
                raise ValueError("a cell lies beyond the last column")
            if (height - len(rows)) * width > _MOST_IN_EMPTY_ROWS:
                raise FormatError(f"a cell in row {height:,} lies far from the rest; delete that row.")
            check_cells(cells := cells + height * width)
    except (LookupError, struct.error) as error:
        raise ValueError("it points to what it lacks") from error


def _records(stream: bytes, at: int) -> Iterator[tuple[int, int]]:
    """The kind of each, and where its content starts, up to the end of the sheet or of what is said of the book."""
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        if kind == _END:
            return
        yield kind, at + 4
        at += 4 + size


def _workbook_stream(content: bytes) -> bytes:
    """A compound file is cut into sectors, and a table gives the next of each. Small streams lie within the root's."""
    shift, directory_start, small_table_start, index_start = struct.unpack_from("<30xH16xi8xi4xi", content)
    sectors = _cut(content, _SECTORS[shift])[1:]
    more = _chain(sectors, [int.from_bytes(own[-4:], "little", signed=True) for own in sectors], index_start)
    index = _numbers(content[76:512] + b"".join(own[:-4] for own in more))[: len(sectors)]
    table = _numbers(b"".join(sectors[place] for place in index if place >= 0))

    def stream(start: int) -> bytes:
        return b"".join(_chain(sectors, table, start))

    entries = list(_ENTRY.iter_unpack(stream(directory_start)))
    named = {name.decode("utf-16-le", "replace").partition("\0")[0].lower(): rest for name, *rest in entries[::-1]}
    start, size = named.get("workbook") or named["book"]
    if size >= _SMALL_STREAM:
        return stream(start)
    return b"".join(_chain(_cut(stream(entries[0][1]), _SMALL_SECTOR), _numbers(stream(small_table_start)), start))


def _chain(sectors: Sequence[bytes], table: Sequence[int], place: int) -> list[bytes]:
    found: list[bytes] = []
    while place >= 0:
        if len(found) == len(sectors):
            raise ValueError("its sectors form a loop")
        found.append(sectors[place])
        place = table[place]
    return found


def _cut(content: bytes, size: int) -> list[bytes]:
    return [content[start : start + size] for start in range(0, len(content), size)]


def _numbers(content: bytes) -> Sequence[int]:
    return struct.unpack_from(f"<{len(content) // 4}i", content)
