"""Erases the words of a folder's mail from all that is stored."""

from collections.abc import Sequence
from pathlib import Path

from fqgview.paths import log_folder, overlap
from fqgview.services.serving import Paths, open_library
from fqgview.text.display import counted
from fqgview.userdata import store
from fqgview.userdata.model import WORDLESS_KINDS, MarkKind, UserMark

_ERASED = [kind for kind in MarkKind if kind not in WORDLESS_KINDS]


def marks_at(paths: Paths) -> list[UserMark]:
    """What forgetting would erase. A mark stays if one of its messages may also lie in another folder."""
    if not (marks := store.marks_of(*_ERASED)):
        return []
    with open_library(paths) as library:
        places = [*library.roots, *library.former_paths()]
        files = library.files_with({message for mark in marks for message in mark.messages})
        others = {f for mark in marks for f in mark.folders if not any(overlap(Path(f), p) for p in places)}
        unindexed = {folder for folder in others if not library.is_indexed(Path(folder))}
    known = {mark: {file for message in mark.messages for file in files[message]} for mark in marks}
    # Of a folder that is missing as well, only marks on mail that is nowhere else show that it is another.
    distinct = {folder for mark in marks if mark.messages and not known[mark] for folder in mark.folders}
    unknown = {folder for folder in unindexed if folder in distinct or Path(folder).exists()}

    def goes(mark: UserMark) -> bool:
        where = known[mark] or set(map(Path, mark.folders))
        is_only_here = bool(where) and all(any(map(file.is_relative_to, places)) for file in where)
        return is_only_here and unknown.isdisjoint(mark.folders)

    return list(filter(goes, marks))


def losses(marks: Sequence[UserMark]) -> str:
    """What the user should be asked about first, such as "2 notes and 1 tag". Empty if there is nothing."""
    notes = sum(mark.kind is MarkKind.NOTE for mark in marks)
    tags = len({mark.value for mark in marks if mark.kind is MarkKind.TAG})
    searches = sum(mark.kind is MarkKind.SEARCH for mark in marks)
    parts = (notes, "note", ""), (tags, "tag", ""), (searches, "saved search", "saved searches")
    return " and ".join(counted(*part) for part in parts if part[0])


def forget(paths: Paths, marks: Sequence[UserMark]) -> bool:
    """`marks` are those of `marks_at`, to which the user has agreed. Says whether the mail was indexed."""
    from fqgview.library import forgetting

    indexed = [place for path in paths for place in forgetting.forget(path)]
    store.erase(marks)
    for log in log_folder().iterdir():  # An error message may quote mail.
        log.write_bytes(b"")
    return bool(indexed)
