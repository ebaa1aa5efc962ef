"""The log is copied to the index file beside other work."""

import shutil
import sqlite3
from contextlib import closing

from fqgview.library.index.storage import checkpointing, connect, set_state, state, transaction


def test_what_was_committed_before_reaches_the_file_and_an_open_transaction_does_not(tmp_path):
    with closing(connect(file := tmp_path / "a #%.sqlite")) as connection:
        set_state(connection, "early", 1)
        with transaction(connection):
            with checkpointing(connection):
                set_state(connection, "late", 1)
            copy = shutil.copy(file, tmp_path / "without its log")
        assert state(connection, "late") == 1
    with closing(sqlite3.connect(copy)) as alone:
        assert (state(alone, "early"), state(alone, "late")) == (1, None)
