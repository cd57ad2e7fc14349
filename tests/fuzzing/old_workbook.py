"""Writing a sheet in Excel 97's format: records of BIFF8 in a compound file."""

import struct

_SECTOR, _SMALL_SECTOR, _SMALL_STREAM = 512, 64, 4096
_FREE, _END, _OF_THE_TABLE = -1, -2, -3


def old_workbook(text, further=b""):
    """The bytes of an .xls file with the cells of this CSV text, and any further records."""
    rows = [line.split(",") for line in text.splitlines()]
    words = list(dict.fromkeys(cell for row in rows for cell in row if cell[-1].isalpha()))
    shared = b"".join(struct.pack("<HB", len(word), 1) + word.encode("utf-16-le") for word in words)
    sheet = [_opening(0x10), record(0x200, "IIHHH", 0, len(rows), 0, len(rows[0]), 0)]
    sheet += [_cell(top, left, cell, words) for top, row in enumerate(rows) for left, cell in enumerate(row)]

    def about_the_book(sheet_start):
        listing = record(0x85, "IBBBB5s", sheet_start, 0, 0, 5, 0, b"nodes")
        strings = record(0xFC, f"II{len(shared)}s", len(words), len(words), shared)
        return _opening(5) + record(0x42, "H", 1200) + listing + strings + record(0x0A, "")

    return _compound(about_the_book(len(about_the_book(0))) + b"".join(sheet) + further + record(0x0A, ""))


def record(kind, layout, *values):
    content = struct.pack(f"<{layout}", *values)
    return struct.pack("<HH", kind, len(content)) + content


def _opening(kind):
    return record(0x809, "HHHHII", 0x600, kind, 0, 1997, 0, 6)


def _cell(top, left, cell, words):
    if cell in words:
        return record(0xFD, "HHHI", top, left, 0, words.index(cell))
    if "." in cell:
        return record(0x203, "HHHd", top, left, 0, float(cell))
    return record(0x27E, "HHHi", top, left, 0, int(cell) << 2 | 2)


def _compound(stream):
    """The header; a sector each for the table of chains, the directory and the table of small chains; the stream."""
    count, is_small = -(-len(stream) // _SECTOR), len(stream) < _SMALL_STREAM
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H10x", 0x3E, 3, 0xFFFE, 9, 6)
    header += struct.pack("<9i", 1, 1, 0, _SMALL_STREAM, 2, 1, _END, 0, 0)
    chains = [_OF_THE_TABLE, _END, _END, *range(4, count + 3), _END]
    small_chains = [*range(1, -(-len(stream) // _SMALL_SECTOR)), _END] * is_small
    root = _entry("Root Entry", 5, 1, *((3, count * _SECTOR) if is_small else (_END, 0)))
    directory = root + _entry("Workbook", 2, _FREE, 0 if is_small else 3, len(stream))
    tables = header, _numbers(chains), directory.ljust(_SECTOR, b"\0"), _numbers(small_chains)
    return b"".join(own.ljust(_SECTOR, b"\xff") for own in tables) + stream.ljust(count * _SECTOR, b"\0")


def _numbers(values):
    return struct.pack(f"<{len(values)}i", *values)


def _entry(name, kind, child, start, size):
    layout = "<64sHBB3i36xiQ"
    return struct.pack(layout, name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, _FREE, _FREE, child, start, size)
