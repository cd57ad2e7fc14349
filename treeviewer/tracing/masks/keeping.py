"""Masks that a cluster has traced, kept on disk so that a failure loses none."""

import hashlib
import pickle
from collections.abc import Callable

from treeviewer.model.progress import Progress
from treeviewer.model.sources import Mask
from treeviewer.runtime.result_cache import ResultCache
from treeviewer.runtime.spreading import cluster_in_use, spread
from treeviewer.runtime.versions import code_version
from treeviewer.tracing.graph import RawGraph


def traced_once(
    tracer: Callable[..., RawGraph], mask: Mask, options: tuple[object, ...], progress: Progress
) -> RawGraph:
    """`tracer(mask, *options, progress=...)`. What this machine traces is not kept: centrelines are patient data."""
    digest = hashlib.sha256(code_version("model/*.py", "tracing/**/*.py") + repr(options).encode())
    digest.update(mask.placement.tobytes())
    digest.update(mask.runs.tobytes())
    key = digest.digest()[:16]
    with ResultCache() as results:
        if record := results.read(key):
            return pickle.loads(record)  # the first, if two runs have saved it
        if not cluster_in_use():
            return tracer(mask, *options, progress=progress)
        graphs: list[RawGraph] = []

        def keep(_: None, graph: RawGraph) -> None:
            graphs.append(graph)
            results.append(key, pickle.dumps(graph, pickle.HIGHEST_PROTOCOL))

        spread(tracer, [(None, (mask, *options))], 1, keep, progress)
        return graphs[0]
