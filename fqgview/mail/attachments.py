"""Saves an attachment under a name that its sender cannot abuse."""

import itertools
import re
import unicodedata
from pathlib import Path

_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_LONGEST_STEM_BYTES = 180


def safe_name(name: str) -> str:
    """A file name with no folders, control characters or device names: "../con.txt" gives "_con.txt"."""
    name = re.split(r"[/\\]", name)[-1]
    name = "".join("_" if c in '<>:"|?*' or unicodedata.category(c)[0] == "C" else c for c in name)
    path = Path(name.strip(". ") or "attachment")
    name = path.stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore") + path.suffix[:12]
    return f"_{name}" if _RESERVED_ON_WINDOWS.match(name) else name


def save_attachment(folder: Path, name: str, content: bytes) -> Path:
    """Write a new file directly in the folder, numbering the name if it is taken."""
    wanted = folder / safe_name(name)
    numbered = (wanted.with_stem(f"{wanted.stem} ({number})") for number in itertools.count(2))
    path = wanted
    while True:
        try:
            with path.open("xb") as file:
                file.write(content)
        except FileExistsError:
            path = next(numbered)
        else:
            return path
