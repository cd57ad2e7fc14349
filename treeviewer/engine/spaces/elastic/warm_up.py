"""Compiles the kernels of elastic QED, when run as a program."""


def _compile() -> None:
    from treeviewer.engine.spaces.elastic.space import ELASTIC
    from treeviewer.model.tree import Tree

    a, b = (Tree.from_vectors([-1, 0, 0], [(0, 1), (1, 1), (-1, rise)]) for rise in (1, 2))
    ELASTIC.geodesic(a, b)


if __name__ == "__main__":
    _compile()
