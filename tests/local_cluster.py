"""A Dask cluster on 127.0.0.1 whose every process can be killed. Run as a module, this is one of them."""

import asyncio
import os
import subprocess
import sys
import time
from pathlib import Path

_PRIVATE = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}


class LocalCluster:
    """Its workers write a line in `log` for each QED distance. They have a cache folder of their own."""

    def __init__(self, folder):
        self.folder, self.log, self._processes = folder, folder / "log", []
        self.log.touch()
        self.scheduler, self.address = self._start()

    def add_worker(self):
        return self._start(self.address, self.log)[0]

    def add_worker_without_treeviewer(self):
        return self._start(self.address)[0]

    def logged(self):
        return [line.split() for line in self.log.read_text().splitlines()]

    def close(self):
        for process in self._processes:
            process.kill()
            process.communicate()

    def _start(self, *arguments):
        own = {"PYTHONPATH": str(Path(__file__).parents[1]), "TREEVIEWER_CACHE": str(self.folder / "cache")}
        process = subprocess.Popen(
            [sys.executable, "-m", __name__, *arguments],
            cwd=self.folder,
            env=os.environ | own | {"DASK_TEMPORARY_DIRECTORY": str(self.folder)},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self._processes.append(process)
        return process, process.stdout.readline().strip()


def mark_of(tree):
    return tree.points.sum().hex()


def until_cancelled(file, progress):
    try:
        file.write_text("started")
        while True:
            progress(0, 0)
            time.sleep(0.01)
    finally:
        file.write_text("stopped")


def described(tree, progress):
    return tree.name, tree.repairs, tree.source, tree.frame.aligned_to, dict(tree.point_attributes)


def _log_distances(log):
    from treeviewer.engine.spaces.qed.geodesic import Qed

    compute = Qed.distance

    def logging(space, a, b, **options):
        time.sleep(0.005)  # so that there is a middle of the work to kill it in
        found = compute(space, a, b, **options)
        with Path(log).open("a") as lines:
            lines.write(f"{os.getpid()} {mark_of(a)} {mark_of(b)}\n")
        return found

    Qed.distance = logging


async def _serve(address=None, log=None):
    from distributed import Scheduler, Worker

    if log:
        _log_distances(log)
    else:
        sys.modules["treeviewer"] = None  # importing it fails
    node = Worker(address, nthreads=1, **_PRIVATE) if address else Scheduler(port=0, **_PRIVATE)
    async with node:
        print(node.address, flush=True)
        await node.finished()


if __name__ == "__main__":
    asyncio.run(_serve(*sys.argv[1:]))
