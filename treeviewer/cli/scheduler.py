"""The option that sends work to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from treeviewer.cli.options import shared, shared_option

_SECTION = "Cluster"
SCHEDULER = shared_option(
    _SECTION,
    "--scheduler",
    metavar="ADDRESS",
    help="Run distances, means and mask tracing on this Dask cluster, which is sent the shapes of trees and masks.",
)


def asked_scheduler() -> str | None:
    return shared(_SECTION).get("scheduler")


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """With no address, nothing changes."""
    if address is None:
        yield
        return
    import logging

    from treeviewer.runtime.spreading import on_dask

    logging.disable()  # Dask logs tracebacks of what we say in a line
    try:
        with on_dask(address):
            yield
    finally:
        logging.disable(logging.NOTSET)
