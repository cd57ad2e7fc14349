"""Runs inside the frozen app, once, as it is built: fails if any import in Treeviewer's source would."""

import ast
import sys
from importlib import import_module
from pathlib import Path

import treeviewer

package = Path(treeviewer.__file__).parent
statements = set()
# The app has no Dask (see contents.py), and says so when it is asked for a cluster.
for path in sorted(path for path in package.rglob("*.py") if path.parent.name != "remote"):
    import_module(".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__"))
    nodes = ast.walk(ast.parse(path.read_bytes()))
    statements |= {ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)}
for statement in sorted(own for own in statements if "runtime.remote" not in own):
    exec(statement, {})
print(f"{len(statements):,} import statements work in {sys.executable}")
