"""Simulating and comparing with the command `branching`."""

import json

import pytest

import treeviewer
from tests.grown import grove
from treeviewer.formats.tables.results import is_our_result


@pytest.fixture
def folder(tmp_path):
    treeviewer.write_all(grove([[0.9, 0.6], [0.3, 0.8]], 2), tmp_path / "trees", ".vtp")
    return tmp_path / "trees"


def test_a_check_is_printed_and_saved_with_its_trees(command, folder, tmp_path):
    table, figure, grown = tmp_path / "check.csv", tmp_path / "check.svg", tmp_path / "grown"
    saving = ("-o", table, "--figure", figure, "--save-trees", grown)
    status, out, _ = command("branching", folder, "--model", "split", "--simulate", "--count", 20, "--json", *saving)
    record = json.loads(out)
    assert status == 0 and record["states"] == ["a", "b"] and len(record["check"]["held_out"]) == 2
    assert len(table.read_text().splitlines()) == 1 + 2 + 20 and is_our_result(table) and figure.stat().st_size
    assert len(list(grown.glob("*.vtp"))) == 20 and treeviewer.read(next(grown.glob("*.vtp"))).synthetic


def test_two_trees_are_compared_and_stray_options_are_refused(command, folder, tmp_path):
    status, out, _ = command("branching", folder, "--model", "split", "--compare", "-o", tmp_path / "cells.csv")
    assert status == 0 and "between t00 and t01" in out and is_our_result(tmp_path / "cells.csv")
    for options in (("--compare", "--simulate"), ("--count", 30), ("--adjust", "age"), ("--save-trees", folder)):
        assert command("branching", folder, *options)[0] != 0
