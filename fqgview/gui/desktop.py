"""Puts fqgview in the application menu of a Linux desktop."""

import re
import shutil
import sys
from pathlib import Path

import platformdirs

from fqgview import paths
from fqgview.errors import FqgviewError


def install_desktop_entry() -> Path:
    if sys.platform in ("win32", "darwin"):
        raise FqgviewError("desktop entries are for Linux and the BSDs")
    shared = platformdirs.user_data_path()
    entry = shared / "applications" / "fqgview.desktop"
    icon = shared / "icons" / "hicolor" / "scalable" / "apps" / "fqgview.svg"
    # The desktop's PATH often lacks the folder that pipx or a virtual environment installs into.
    command = f"Exec={_quoted(sys.executable)} -m fqgview"
    template = paths.resource("fqgview.desktop").read_text(encoding="utf-8")
    for file in (entry, icon):
        file.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(paths.resource("icons", "fqgview.svg"), icon)
    entry.write_text(template.replace("Exec=fqgview", command), encoding="utf-8")
    return entry


def _quoted(argument: str) -> str:
    """The specification escapes an argument twice: for the command line, and as a string value."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", argument)
    return '"' + escaped.replace("\\", "\\\\").replace("%", "%%") + '"'
