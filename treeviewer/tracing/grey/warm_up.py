"""Compiles one part of the kernels for grey images, when run as a program."""

import sys


def _compile(part: str) -> None:
    import numpy as np

    from treeviewer.model.progress import unwatched
    from treeviewer.tracing.grey.cubical import Components
    from treeviewer.tracing.grey.cubical.sweep import swept
    from treeviewer.tracing.grey.rehearsal import rehearse

    if part == "segmenting":
        rehearse()
        return
    noise = np.random.default_rng(0).random((8, 8, 8))
    for image in (noise, noise[0].astype(np.float32)):
        for diagram in swept(image, list(range(image.ndim)), None, unwatched).values():
            diagram.where(0)
            if isinstance(diagram, Components):
                diagram.bridges([1])


if __name__ == "__main__":
    _compile(sys.argv[1])
