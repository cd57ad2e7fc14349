"""What crosses the network. Trees travel once, in parcels; in tasks and results a number stands for each."""

import io
import pickle
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from treeviewer.model.tree import Tree


def parcel_of(trees: Sequence[Tree]) -> bytes:
    """Without the text and the images that might tell whose they are. Branch attributes stay, for their names."""
    bare = [
        replace(
            tree,
            name="tree",
            frame=replace(tree.frame, aligned_to=tree.frame.aligned_to and "tree"),
            repairs=(),
            source=None,
            point_attributes={},
        )
        for tree in trees
    ]
    return pickle.dumps(bare, pickle.HIGHEST_PROTOCOL)


def packed(value: object, numbers: dict[Tree, int], *, adding: bool) -> bytes:
    """A tree that has no number is given the next if `adding`, and is otherwise packed whole."""
    _Packer(stream := io.BytesIO(), numbers, adding).dump(value)
    return stream.getvalue()


def unpacked(data: bytes, trees: Sequence[Tree]) -> Any:
    return _Unpacker(io.BytesIO(data), trees).load()


class _Packer(pickle.Pickler):
    def __init__(self, stream: io.BytesIO, numbers: dict[Tree, int], adding: bool) -> None:
        super().__init__(stream, pickle.HIGHEST_PROTOCOL)
        self._numbers, self._adding = numbers, adding

    def persistent_id(self, obj: object) -> int | None:
        if not isinstance(obj, Tree):
            return None
        return self._numbers.setdefault(obj, len(self._numbers)) if self._adding else self._numbers.get(obj)


class _Unpacker(pickle.Unpickler):
    def __init__(self, stream: io.BytesIO, trees: Sequence[Tree]) -> None:
        super().__init__(stream)
        self._trees = trees

    def persistent_load(self, pid: int) -> Tree:
        return self._trees[pid]
