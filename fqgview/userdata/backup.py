"""Saves all the user's marks to a JSON file, and loads them from one."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from fqgview.errors import FqgviewError
from fqgview.library.model import Flag
from fqgview.paths import private_file
from fqgview.userdata import store
from fqgview.userdata.model import Change, FlagMark, MarkKind, UserMark
from fqgview.userdata.tables import VERSION

_FORMAT = "fqgview marks"


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """A path to write to, which takes the file's place only once it is whole. Mail is never replaced."""
    from fqgview.mail.stores.reader import refuse_to_overwrite_mail

    refuse_to_overwrite_mail(file)
    unfinished = file.with_name(f"{file.name}.part")
    try:
        yield unfinished
        unfinished.replace(file)
    finally:
        unfinished.unlink(missing_ok=True)


def save_marks(file: Path) -> None:
    content = {
        "format": _FORMAT,
        "version": VERSION,
        "marks": list(map(asdict, store.marks_of(*MarkKind))),
        "flags": {flag: {name: m.is_set for name, m in store.flag_marks(flag).items()} for flag in Flag},
    }
    text = json.dumps(content, indent=1, ensure_ascii=False)
    with replacing(file) as unfinished:
        # The escapes that this gives a file name which is not UTF-8 are JSON's own.
        private_file(unfinished).write_bytes(text.encode(errors="backslashreplace"))


def load_marks(file: Path) -> Change:
    """Add the file's marks to those in the store, which all stay. Returns the change that undoes it."""
    try:
        content = json.loads(file.read_bytes())
        if content["format"] != _FORMAT:
            raise ValueError
        if content["version"] > VERSION:
            raise FqgviewError(f"{file} is from a newer fqgview")
        marks = list(map(_mark, content["marks"]))
        flags = {(Flag(f), name): bool(on) for f, own in content["flags"].items() for name, on in own.items()}
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise FqgviewError(f"{file} is not a file of fqgview's marks, or is damaged") from error
    stored = store.marks_of(*MarkKind)
    # A mark has another id once new mail holds it too.
    known = {mark.id for mark in stored}
    noted = {(mark.value, mark.made) for mark in stored if mark.kind is MarkKind.NOTE}
    flagged = {(flag, name) for flag in Flag for name in store.flag_marks(flag)}
    return store.apply(
        Change(
            tuple(mark for mark in marks if mark.id not in known and (mark.value, mark.made) not in noted),
            flags={key: FlagMark(is_set) for key, is_set in flags.items() if key not in flagged},
        )
    )


def _mark(saved: dict[str, Any]) -> UserMark:
    messages, anchors, folders = (_texts(saved[name]) for name in ("messages", "anchors", "folders"))
    value = saved["value"].encode().decode()  # Raises for what is not text that can be stored.
    return UserMark(MarkKind(saved["kind"]), value, messages, anchors, folders, float(saved["made"]))


def _texts(values: object) -> tuple[str, ...]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise TypeError
    return tuple(values)
