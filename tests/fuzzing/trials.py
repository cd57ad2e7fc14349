"""One reader tried on one damaged copy of its sample. The target's name and a seed repeat it."""

import random
import re
import warnings
from unittest.mock import patch

from tests.fuzzing.mutations import mutated
from tests.fuzzing.readers import TARGETS
from treeviewer.model.errors import LONGEST_MESSAGE, FileError, TreeviewerError
from treeviewer.tracing import solid_voxels

_VOXELS_OF_A_SURFACE = 3000  # or tracing would take all the time
_PYTHON_TALK = re.compile(r"NoneType|out of (bounds|range)|broadcast|invalid literal|could not convert|np\.\w+\(|Errno")


class Trials:
    def __init__(self, name, folder):
        self.name, self.target, self.folder = name, TARGETS[name], folder / "sample"
        self.folder.mkdir()
        self.path = self.target.make(self.folder)
        self.contents = {file: file.read_bytes() for file in sorted(self.folder.rglob("*")) if file.is_file()}

    def damage(self, seed):
        """The files stay so until the next call. Seed 0 leaves them whole."""
        rng = random.Random(f"{self.name} {seed}")
        chosen = rng.choice(list(self.contents)) if seed else None
        for file, content in self.contents.items():
            file.write_bytes(mutated(content, rng) if file == chosen else content)

    def refusal(self, seed):
        """The clear error that the reader gives, or None if what it gives is usable. Anything else raises."""
        self.damage(seed)
        with (
            warnings.catch_warnings(record=True, action="always") as caught,
            patch.object(solid_voxels, "MAX_VOXELS", _VOXELS_OF_A_SURFACE),
        ):
            warnings.filterwarnings("ignore", module=r"pydicom\b")  # as its reader does when it is imported
            refusal = self._read_and_use()
        assert not caught, f"{caught[0].filename}:{caught[0].lineno}: {caught[0].message}"
        return refusal

    def _read_and_use(self):
        try:
            found = self.target.read(self.path)
        except TreeviewerError as error:
            self._check_clear(error)
            return error
        self.target.use(found, self.folder.parent)
        return None

    def _check_clear(self, error):
        cause = error.cause if isinstance(error, FileError) else str(error)
        assert not self.target.names_file or str(error).startswith(str(self.folder)), f"no file is named: {cause}"
        assert len(cause) <= LONGEST_MESSAGE, f"too long: {cause[:80]} … {cause[-80:]}"
        assert cause.isprintable(), f"not one printable line: {cause!r}"
        assert cause.endswith((".", "?")) and not _PYTHON_TALK.search(cause), f"no sentence: {cause}"
