"""Voxels stored one after another, plain or compressed, read slab by slab."""

import bz2
import io
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, Protocol

import numpy as np
from isal import igzip, igzip_lib

from treeviewer.formats.images.layers import Gatherer, Layer, Shape
from treeviewer.formats.limits import FormatError
from treeviewer.formats.reading import Reading

CUT_SHORT = "it is cut short: it has fewer voxels than its header says."
_SLAB_BYTES = 1 << 21  # stays in the processor's cache
_SPARE_BYTES = 4096


class Stream(Protocol):
    def read(self, size: int, /) -> bytes: ...

    def close(self) -> None: ...


Unpacker = Callable[[BinaryIO], Stream]


def plain(file: BinaryIO) -> Stream:
    return file


def gzipped(file: BinaryIO) -> Stream:
    return igzip.IGzipFile(fileobj=file, mode="rb")  # type: ignore[no-untyped-call]


def is_gzipped(path: Path, start: int = 0) -> bool:
    with path.open("rb") as file:
        file.seek(start)
        return file.read(2) == b"\x1f\x8b"


def bzipped(file: BinaryIO) -> Stream:
    return bz2.BZ2File(file)


class Deflated(io.RawIOBase):
    """A zlib stream or, with another of ISA-L's flags, a bare one."""

    def __init__(self, file: BinaryIO, flag: int = igzip_lib.DECOMP_ZLIB) -> None:
        self._file, self._inflater = file, igzip_lib.IgzipDecompressor(flag)

    def read(self, size: int = -1, /) -> bytes:
        parts = []
        while size and not self._inflater.eof:
            hungry = self._inflater.needs_input
            packed = self._file.read(1 << 16) if hungry else b""
            parts.append(self._inflater.decompress(packed, size))
            if hungry and not packed and not parts[-1] and not self._inflater.eof:
                raise EOFError
            size -= len(parts[-1])
        return b"".join(parts)


@contextmanager
def unpacked(path: Path, unpacker: Unpacker, start: int = 0) -> Iterator[Stream]:
    with path.open("rb") as file:
        file.seek(min(start, path.stat().st_size))
        try:
            with closing(unpacker(file)) as stream:
                yield stream
        except EOFError:
            raise FormatError(CUT_SHORT) from None
        except (OSError, igzip_lib.IsalError) as error:  # type: ignore[misc]
            if getattr(error, "errno", None):
                raise
            raise FormatError("it is damaged: its compressed data cannot be unpacked.") from None


@dataclass(frozen=True, kw_only=True)
class Packing:
    """Where a header says that its voxels are, and how they are stored."""

    files: Sequence[Path]
    """Each holds an equal share."""
    shape: Shape
    dtype: np.dtype[Any]
    layer_count: int = 1
    interleaved: bool = False
    """All layers of a voxel lie together."""
    unpacker: Unpacker = plain
    start: int = 0
    """The bytes to pass in each file before unpacking; -1 if the voxels are simply its last bytes."""
    skip: int = 0
    """The bytes to pass after unpacking."""
    slope: float = 1
    intercept: float = 0

    def layers(self, reading: Reading) -> list[Layer]:
        gatherer = Gatherer(self.shape, self.layer_count, reading.whole)
        together = self.layer_count if self.interleaved else 1
        total = self.shape.size * self.layer_count // together
        done = 0
        for content in self._slabs(total, together * self.dtype.itemsize):
            reading.progress(done, total)
            voxels = np.frombuffer(content, self.dtype).reshape(-1, together)
            layer, first = divmod(done, self.shape.size)
            for offset in range(together):
                gatherer.add(layer + offset, first, np.ascontiguousarray(voxels[:, offset]), self.slope, self.intercept)
            done += len(voxels)
        return gatherer.layers()

    def _slabs(self, total: int, step: int) -> Iterator[bytes]:
        """The bytes of `total` voxels of `step` bytes each. No slab spans two layers."""
        share, rest = divmod(total, len(self.files))
        if rest:
            raise FormatError(f"its voxels cannot be shared evenly among its {len(self.files):,} data files.")
        block, most = math.gcd(share, self.shape.size) * step, _SLAB_BYTES // step * step
        for file in self.files:
            start = self.start if self.start >= 0 else max(file.stat().st_size - share * step, 0)
            with unpacked(file, self.unpacker, start) as stream:
                for _ in _parts(stream, self.skip, most):
                    pass
                for _ in range(share * step // block):
                    yield from _parts(stream, block, most)
                if len(stream.read(_SPARE_BYTES)) == _SPARE_BYTES:  # reaching the end also checks the checksum
                    raise FormatError("it has more voxels than its header says, so their size or type is wrong.")


def _parts(stream: Stream, size: int, most: int) -> Iterator[bytes]:
    for done in range(0, size, most):
        wanted = min(most, size - done)
        if len(content := stream.read(wanted)) < wanted:
            raise FormatError(CUT_SHORT)
        yield content
