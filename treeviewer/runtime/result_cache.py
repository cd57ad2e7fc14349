"""Numbers that took long to compute, kept on disk under hashes. A cache that fails is as good as an empty one."""

import os
import sqlite3
import threading
import time
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

import platformdirs

MOST_BYTES = 2**30
_SECONDS_BETWEEN_SAVES = 1.0
_SECONDS_OF_PATIENCE = 3.0  # with another process, which holds the file for milliseconds
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_SCHEMA = """
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS records (key BLOB, checksum INTEGER, payload BLOB);
    CREATE INDEX IF NOT EXISTS records_by_key ON records (key);
"""


def cache_file() -> Path:
    folder = os.environ.get("TREEVIEWER_CACHE") or platformdirs.user_cache_dir("treeviewer", appauthor=False)
    return Path(folder) / "results.sqlite"


class ResultCache:
    """Under each key lie bytes, which any thread or process may add to. The oldest make room for new ones."""

    def __init__(self, enabled: bool = True) -> None:
        self._file, self._lock = cache_file(), threading.Lock()
        self._unsaved: dict[bytes, bytearray] = defaultdict(bytearray)
        self._saved_at = time.monotonic()
        self._database: sqlite3.Connection | None = None
        for _ in range(2 * enabled):  # the first try may find a damaged file, and remove it
            with self._failing_quietly():
                self._file.parent.mkdir(parents=True, exist_ok=True)
                self._database = sqlite3.connect(self._file, _SECONDS_OF_PATIENCE, check_same_thread=False)
                self._database.executescript(_SCHEMA)
                break

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._save()
            self._close()

    def __reduce__(self) -> tuple[type[Self], tuple[bool]]:
        """A copy in another process keeps nothing, since that may be on somebody else's machine."""
        return type(self), (False,)

    def read(self, key: bytes) -> bytes:
        """All that was saved under a key and is intact."""
        records = []
        with self._lock, self._failing_quietly():
            if self._database:
                records = self._database.execute(
                    "SELECT checksum, CAST(payload AS BLOB) FROM records WHERE key = ?", (key,)
                ).fetchall()
        return b"".join(payload for checksum, payload in records if payload and checksum == _checksum(key, payload))

    def append(self, key: bytes, payload: bytes) -> None:
        with self._lock:
            self._unsaved[key] += payload
        self.save_if_due()

    def save_if_due(self) -> None:
        """Call it while waiting for more, so that a process that is killed loses only its last moment's results."""
        with self._lock:
            if time.monotonic() - self._saved_at > _SECONDS_BETWEEN_SAVES:
                self._save()

    def _save(self) -> None:
        records = [(key, _checksum(key, payload), payload) for key, payload in self._unsaved.items()]
        self._unsaved.clear()
        if records and self._database:
            with self._failing_quietly(), self._database as database:
                database.executemany("INSERT INTO records VALUES (?, ?, ?)", records)
                _make_room(database)
        self._saved_at = time.monotonic()

    def _close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    @contextmanager
    def _failing_quietly(self) -> Iterator[None]:
        """After a failure, the work goes on without the cache."""
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            self._close()
            if isinstance(error, UnicodeDecodeError) or getattr(error, "sqlite_errorname", "").startswith(_DAMAGED):
                with suppress(OSError):
                    self._file.unlink()


def _checksum(key: bytes, payload: bytes | bytearray) -> int:
    return zlib.crc32(payload, zlib.crc32(key))


def _make_room(database: sqlite3.Connection) -> None:
    """Drop the oldest quarter of the records for as long as the file is full. Their pages are used again."""
    used = """SELECT (page_count - freelist_count) * page_size
              FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
    oldest = "DELETE FROM records WHERE rowid <= (SELECT (3 * MIN(rowid) + MAX(rowid)) / 4 FROM records)"
    while database.execute(used).fetchone()[0] > MOST_BYTES and database.execute(oldest).rowcount:
        pass
