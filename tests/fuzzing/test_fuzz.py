"""A few damaged copies of each sample. `benchmarks/fuzz.py` tries many, and limits their time and memory."""

import warnings

import pytest

from tests.fuzzing import samples
from tests.fuzzing.readers import TARGETS
from tests.fuzzing.trials import Trials
from treeviewer.formats.finding import find
from treeviewer.formats.table import FORMATS
from treeviewer.model.errors import FileError, TreeviewerError

_QUICK = [name for name in TARGETS if not name.startswith("recipe") or name.split()[1] in ("map", "view", "page")]


def test_every_format_has_a_sample(tmp_path):
    met = set()
    for name, make in samples.TREES.items():
        (folder := tmp_path / name).mkdir()
        met |= {found.format for found in find([make(folder)])}
    assert met == set(FORMATS)


@pytest.mark.parametrize("name", _QUICK)
def test_damage_gives_something_usable_or_a_clear_error(name, tmp_path, capfd):
    trials = Trials(name, tmp_path)
    assert trials.refusal(0) is None
    for seed in range(1, 7):
        trials.refusal(seed)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("read", "words"),
    [
        (lambda path: [][0], "out of range"),
        (lambda path: warnings.warn("overflow", stacklevel=1) or [], "overflow"),
        (lambda path: _refuse(TreeviewerError("It is wrong.")), "no file is named"),
        (lambda path: _refuse(FileError(path, "index 3 is out of bounds.")), "no sentence"),
    ],
)
def test_a_trial_notices_a_faulty_reader(tmp_path, read, words):
    trials = Trials("swc", tmp_path)
    trials.target = trials.target._replace(read=read)
    with pytest.raises((AssertionError, IndexError), match=words):
        trials.refusal(0)


def _refuse(error):
    raise error
