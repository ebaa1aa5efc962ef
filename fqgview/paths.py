"""Where fqgview finds its resources and keeps what it stores."""

import os
from importlib import import_module
from pathlib import Path

import platformdirs


def resource(*parts: str) -> Path:
    return Path(import_module("fqgview.resources").__path__[0], *parts)


def cache_folder(*parts: str) -> Path:
    """A private folder for what can be rebuilt from the mail."""
    return _private_folder("cache", platformdirs.user_cache_path("fqgview", appauthor=False), parts)


def data_folder(*parts: str) -> Path:
    """A private folder for what the user made: read marks, topic edits, settings."""
    return _private_folder("data", platformdirs.user_data_path("fqgview", appauthor=False), parts)


def log_folder() -> Path:
    return _private_folder("log", platformdirs.user_log_path("fqgview", appauthor=False), ())


def own_prefixes() -> tuple[str, ...]:
    """How the paths of fqgview's own files begin. They are no mail, even inside an opened folder."""
    folders = cache_folder("index"), cache_folder("locks"), data_folder(), log_folder()
    return tuple(f"{folder.resolve()}{os.sep}" for folder in folders)


def private_file(path: Path) -> Path:
    """Create the file, if it is new, so that only its owner can read it."""
    # Never reopen it: closing any descriptor of a file drops this process's SQLite locks on it.
    if not path.exists():
        path.touch(mode=0o600)
    return path


def overlap(first: Path, second: Path) -> bool:
    return first.is_relative_to(second) or second.is_relative_to(first)


def _private_folder(kind: str, usual: Path, parts: tuple[str, ...]) -> Path:
    home = os.environ.get("FQGVIEW_HOME")
    folder = Path(home, kind) if home else usual
    for part in ("", *parts):
        folder /= part
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
