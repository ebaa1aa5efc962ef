"""The user's read marks and removed stars, laid over the mail client's flags. The later change holds."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from pathlib import Path

from fqgview.library.model import Flag
from fqgview.userdata import store
from fqgview.userdata.anchors import lasting_name, stored_names
from fqgview.userdata.model import Change, FlagMark


class FlagMarks:
    """The marks that stand in for one flag: those on some messages, or all of them."""

    def __init__(self, flag: Flag, keys: Iterable[str] | None = None) -> None:
        self._flag, self._marks = flag, store.flag_marks(flag, keys)

    def is_set(self, key: str, in_client: bool) -> bool:
        mark = self._mark(key)
        return mark.is_set if mark else in_client

    def follow_client(self, in_client: Mapping[str, bool], roots: Sequence[Path]) -> Change:
        """Where the client's flag agreed with a mark and no longer does, it was changed later and wins.

        That is judged for each set of open paths, since an archive's copy of a message has no flags.
        """
        here, changed = _name_of(roots), {}
        flags: dict[str, tuple[FlagMark, bool]] = {}
        for key, is_set in in_client.items():
            if mark := self._mark(key):  # Variants of one message share a name, and so a mark.
                name = lasting_name(key)
                flags[name] = mark, is_set and flags.get(name, (mark, True))[1]
        for name, (mark, is_set) in flags.items():
            if (mark.is_set == is_set) != (mark.agreed == here):
                changed[self._flag, name] = FlagMark(is_set, here)
        return Change(flags=changed)

    def _mark(self, key: str) -> FlagMark | None:
        name, older = stored_names(key)
        return self._marks.get(name) or self._marks.get(older)


def flag_change(flag: Flag, is_set: bool, in_client: Mapping[str, bool], roots: Sequence[Path]) -> Change:
    """Sets or clears the flag of some messages, given by key with what the client's own flag says."""
    agreeing, differing = FlagMark(is_set, _name_of(roots)), FlagMark(is_set)
    flags = {(flag, lasting_name(key)): agreeing for key in in_client}
    flags |= {(flag, lasting_name(key)): differing for key, own in in_client.items() if own != is_set}
    return Change(flags=flags)


def _name_of(roots: Sequence[Path]) -> str:
    """A hash, since read marks stay when their folder is forgotten."""
    return blake2b(b"\0".join(map(bytes, roots)), digest_size=4).hexdigest()
