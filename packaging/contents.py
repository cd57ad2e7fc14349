"""What the frozen app leaves out. An entry is PyInstaller's (name in the app, source, kind)."""

import re
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports

Entry = tuple[str, str, str]

UNUSED_MODULES = [
    *("readline", "dbm", "_dbm", "_gdbm"),  # their libraries are under the GPL
    *("tkinter", "curses", "pydoc_data", "setuptools", "pkg_resources", "_distutils_hack", "tzdata"),
    *("ripser", "persim", "sklearn", "joblib", "narwhals"),  # only ripser's compiled module is called
    *("PIL._avif", "PIL.AvifImagePlugin", "PIL._imagingtk", "pydicom.sr", "vtkmodules.all"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtTest"),
    *("dask", "distributed"),  # a cluster must run the same Python and libraries, and so needs an install by pip
    *("numba.np.ufunc.omppool", "numba.np.ufunc.tbbpool"),
]
# One would rebuild matplotlib's list of fonts at each start, and the other load Qt for each command.
UNWANTED_START_HOOKS = ("pyi_rth_mplconfig", "pyi_rth_pyside6")

_UNUSED_DATA = re.compile(
    r"PySide6/(Qt/)?translations/|mpl-data/(sample_data|images)/|pydicom/data/(charset_files|palettes)/"
    r"|pyqtgraph/colors/maps/CET|/direct_url\.json$"
)
_QT_PLUGINS = re.compile(
    r"plugins/(platforms/libq(xcb|wayland|offscreen)|imageformats/libq(svg|jpeg)|iconengines|platformthemes"
    r"|platforminputcontexts/lib(compose|ibus)|xcbglintegrations|wayland-decoration-client"
    r"|wayland-shell-integration/libxdg-shell|wayland-graphics-integration-client/libqt-plugin-wayland-egl)"
)
# The graphics driver is the system's, and fails beside an older libstdc++, libxcb, zlib or the like. So the app carries
# only the system libraries that a desktop may lack.
_CARRIED = re.compile(
    r"lib(python|bz2|ffi|sqlite3|xkbcommon|xcb-(cursor|icccm|image|keysyms|render-util|shape|util|xkb))"
)


def used_data(data: list[Entry]) -> list[Entry]:
    return [entry for entry in data if not _UNUSED_DATA.search(Path(entry[0]).as_posix())]


def used_on_linux(binaries: list[Entry], data: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    """Without the system's libraries, the plugins that a desktop does not use, and what only they need."""
    kept = [
        (name, source, kind)
        for name, source, kind in binaries
        if (kind != "BINARY" or source.startswith(sys.prefix) or _CARRIED.match(name))
        and ("/plugins/" not in name or _QT_PLUGINS.search(name))
    ]
    users = [source for name, source, _ in kept if name.startswith("PySide6/") and "/Qt/lib/" not in name]
    needed = {name for source in users for name, _ in get_imports(source)}
    kept = [entry for entry in kept if "/Qt/lib/" not in entry[0] or Path(entry[0]).name in needed]
    gone = {name for name, _, _ in binaries} - {name for name, _, _ in kept}
    return kept, [(name, source, kind) for name, source, kind in data if kind != "SYMLINK" or source not in gone]
