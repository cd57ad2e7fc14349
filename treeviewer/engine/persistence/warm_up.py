"""Compiles the kernels of persistence, when run as a program."""


def _compile() -> None:
    import numpy as np

    from treeviewer.engine.persistence.matching import match
    from treeviewer.model.diagram import Diagram

    diagram = Diagram(np.ones(1), np.zeros(1))
    for order in (1, np.inf):
        match(diagram, diagram, order)


if __name__ == "__main__":
    _compile()
