"""The user's read marks and removed stars, laid over the mail client's flags. The later change holds."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING

from fqgview.library.model import Flag
from fqgview.userdata import store
from fqgview.userdata.anchors import lasting_name
from fqgview.userdata.model import Change, FlagMark

if TYPE_CHECKING:
    from fqgview.library.marked import ClientFlag


class FlagMarks:
    """The marks that stand in for one flag: those on some messages, or all of them."""

    def __init__(self, flag: Flag, keys: Iterable[str] | None = None) -> None:
        self._flag, self._marks = flag, store.flag_marks(flag, keys)

    def is_set(self, key: str, in_client: bool) -> bool:
        mark = self._marks.get(lasting_name(key))
        return mark.is_set if mark else in_client

    def follow_client(self, in_client: "Mapping[str, ClientFlag]", roots: Sequence[Path]) -> Change:
        """Where the client's flag agreed with a mark and no longer does, it was changed later and wins.

        That is judged for each folder, since an archive's copy of a message has no flags. It is also judged
        for the open paths as a whole, since the message may have moved between folders meanwhile.
        """
        here, changed = _hash(b"\0".join(map(bytes, roots))), {}
        for name in in_client.keys() & self._marks.keys():
            client, mark = in_client[name], self._marks[name]
            places = {_hash(os.fsencode(folder)): own for folder, own in client.by_folder.items()}
            places[here] = client.is_set
            is_set, agreed = mark.is_set, set(mark.agreed.split())
            if client.is_set != is_set and any(places.get(place, is_set) != is_set for place in agreed):
                is_set, agreed = client.is_set, set()
            agreed = agreed - places.keys() | {place for place, own in places.items() if own == is_set}
            if (new := FlagMark(is_set, " ".join(sorted(agreed)))) != mark:
                changed[self._flag, name] = new
        return Change(flags=changed)


def flag_change(flag: Flag, is_set: bool, keys: Iterable[str]) -> Change:
    return Change(flags={(flag, lasting_name(key)): FlagMark(is_set) for key in keys})


@lru_cache(maxsize=256)
def _hash(place: bytes) -> str:
    """Read marks stay when their folder is forgotten, so they must not name it."""
    return blake2b(place, digest_size=4).hexdigest()
