# PyInstaller's description of the app, for all three systems. It has been run only on Linux. See freeze.py.

import sys
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

sys.path.insert(0, SPECPATH)
import associations
import contents
import licences

work = Path(workpath).parent
package = Path(find_spec("treeviewer").origin).parent
# Tables name many of the modules, which no import statement does.
modules = [
    ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(package.rglob("*.py"))
]

found = Analysis(
    [str(Path(SPECPATH, "launch.py"))],
    hiddenimports=[*modules, "vtkmodules.util.data_model", "vtkmodules.util.execution_model"],
    datas=[
        *collect_data_files("treeviewer"),
        # The caches are keyed by these.
        *(file for name in ("treeviewer", "numpy", "numba", "scipy", "ripser") for file in copy_metadata(name)),
        (find_spec("numba").origin, "numba"),
    ],
    excludes=contents.UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["Agg", "pdf", "svg"]}},
    # numba keeps a compiled kernel only if it finds the source.
    module_collection_mode={"treeviewer": "py"},
)
binaries, data = found.binaries, contents.used_data(found.datas)
if sys.platform == "linux":
    binaries, data = contents.used_on_linux(binaries, data)
    licences.collect([source for _, source, _ in (*found.pure, *binaries)], work)

scripts = [script for script in found.scripts if script[0] not in contents.UNWANTED_START_HOOKS]
library = PYZ(found.pure)


def program(name, console):
    icon = str(work / "icons" / "treeviewer.ico") if sys.platform == "win32" else None
    return EXE(library, scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)


programs = [program("treeviewer", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("treeviewer-window", console=False))
app = COLLECT(*programs, binaries, data, name="treeviewer", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        app,
        name="Treeviewer.app",
        icon=str(work / "icons" / "treeviewer.icns"),
        version=version("treeviewer"),
        info_plist=associations.bundle_keys(),
    )
