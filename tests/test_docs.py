import re
import shutil
from pathlib import Path

import pytest

import treeviewer

PROJECT = Path(__file__).parents[1]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_python_examples_run(page, folder, monkeypatch):
    monkeypatch.chdir(folder)
    shutil.copy("one.swc", "a.swc")
    treeviewer.write(treeviewer.read("two.swc"), "b.vtp")
    for example in re.findall(r"```python\n(.*?)```", (PROJECT / page).read_text(encoding="utf-8"), re.DOTALL):
        exec(example, {})
    assert treeviewer.read("half way.vtp").interpolated
