"""Where the user left off in each conversation. A position holds a message's key and numbers, never text."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from fqgview.errors import FqgviewError
from fqgview.paths import data_folder, overlap, private_file
from fqgview.userdata.anchors import lasting_name

_SCHEMA = """CREATE TABLE IF NOT EXISTS positions (
    post TEXT UNIQUE NOT NULL, row INTEGER NOT NULL, pixels REAL NOT NULL, paths TEXT NOT NULL)"""
_AMONG = "post IN (SELECT value FROM json_each(?))"


class ScrollPosition(NamedTuple):
    """What is at the top of the view, in terms that outlive new mail."""

    post_key: str  # Empty in the brief.
    row: int  # Within the post's card.
    pixels: float  # How much of that row is above the view.


def saved_position(post_keys: Sequence[str]) -> ScrollPosition | None:
    """The latest position in the conversation that has these posts."""
    keys = {lasting_name(key): key for key in post_keys}
    with _transaction() as database:
        query = f"SELECT post, row, pixels FROM positions WHERE {_AMONG} ORDER BY rowid DESC"
        found = database.execute(query, [json.dumps(list(keys))]).fetchone()
    return ScrollPosition(keys[found[0]], found[1], found[2]) if found else None


def save_position(post_keys: Sequence[str], paths: Sequence[Path], position: ScrollPosition | None) -> None:
    """With None, the conversation opens at its top again."""
    with _transaction() as database:
        database.execute(
            f"DELETE FROM positions WHERE {_AMONG}", [json.dumps(list(map(lasting_name, post_keys)))]
        )
        if position:
            opened = json.dumps([str(path.resolve()) for path in paths])
            values = lasting_name(position.post_key), position.row, position.pixels, opened
            database.execute("INSERT INTO positions VALUES (?, ?, ?, ?)", values)


def forget_positions(path: Path) -> None:
    with _transaction() as database:
        for (paths,) in database.execute("SELECT DISTINCT paths FROM positions").fetchall():
            if any(overlap(path.resolve(), Path(opened)) for opened in json.loads(paths)):
                database.execute("DELETE FROM positions WHERE paths = ?", [paths])


@contextmanager
def _transaction() -> Iterator[sqlite3.Connection]:
    file = data_folder() / "positions.sqlite"
    try:
        with closing(sqlite3.connect(private_file(file), timeout=10)) as database:
            database.execute("PRAGMA secure_delete = ON")
            database.execute(_SCHEMA)
            with database:
                yield database
    except (sqlite3.Error, OSError) as error:
        raise FqgviewError(f"reading positions cannot be kept in {file}: {error}") from error
