"""Names the mail folders of a rootset. They are stored with their whole path, and shown from its roots on."""

import sqlite3
from pathlib import Path

from fqgview.library.index.records import storable
from fqgview.library.index.rootsets import roots_of_rootsets
from fqgview.mail.stores.folders import folder_name


def folder_names(connection: sqlite3.Connection, rootset: int) -> dict[int, str]:
    """By id, the whole path of each folder that holds any of the rootset's mail."""
    rows = connection.execute(
        """SELECT id, name FROM folders WHERE EXISTS (
            SELECT 1 FROM copies CROSS JOIN covered USING (file) WHERE folder = folders.id AND rootset = ?
        )""",
        [rootset],
    )
    return dict(rows)


def folder_labels(connection: sqlite3.Connection, rootset: int) -> dict[int, str]:
    """By id, each folder that holds any of the rootset's mail: "Mail/Club" for a root "/home/ada/Mail"."""
    labels = {}
    for root in roots_of_rootsets(connection).get(rootset, []):
        # A lone message is in the folder that its file lies in.
        own, beside = _stored_name(root), _stored_name(root.parent)
        for id, name in connection.execute(
            """SELECT id, name FROM folders WHERE (instr(name || '/', ?2 || '/') = 1 OR name = ?3 OR ?4)
            AND EXISTS (
                SELECT 1 FROM copies CROSS JOIN covered USING (file)
                WHERE folder = folders.id AND rootset = ?1
            )""",
            [rootset, own, beside, not own.startswith(f"{beside}/") or not root.is_dir()],
        ).fetchall():
            if name.startswith(f"{beside}/"):
                labels[id] = name.removeprefix(f"{beside}/").removeprefix(".")
            else:
                labels.setdefault(id, name.rpartition("/")[2])
    return labels


def _stored_name(path: Path) -> str:
    return storable(folder_name(str(path))).strip("/")
