"""Deleted mail leaves the disk, also in the defensive mode in which Apple's SQLite runs."""

import _sqlite3
import ctypes
import shutil
import sqlite3
from types import SimpleNamespace

import pytest
from mailbuilder import mail, write

from fqgview.cli import main

SQLITE_DBCONFIG_DEFENSIVE = 1010
SECRET = "quokkamarmalade"


def make_defensive(connection):
    if hasattr(connection, "setconfig"):  # Since Python 3.12.
        return connection.setconfig(SQLITE_DBCONFIG_DEFENSIVE, True)
    try:
        configure = ctypes.CDLL(getattr(_sqlite3, "__file__", None)).sqlite3_db_config
    except AttributeError:
        pytest.skip("this Python hides SQLite's functions")
    configure.argtypes = ctypes.c_void_p, ctypes.c_int
    # SQLite's handle is the first field of the object, after the header that all objects have.
    handle = ctypes.c_void_p.from_address(id(connection) + object.__basicsize__)
    return configure(handle, SQLITE_DBCONFIG_DEFENSIVE, ctypes.c_int(1), ctypes.c_void_p())


@pytest.fixture(autouse=True)
def defensive_mode(monkeypatch):
    def connect(*arguments, usual=sqlite3.connect, **options):
        make_defensive(connection := usual(*arguments, **options))
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect)


@pytest.fixture
def folder(tmp_path, export):
    secret = mail(f"On 2 May 2024, Dee wrote:\n> It is {SECRET}.\n\nNoted, {SECRET}.", subject=SECRET)
    secret += b"Padding. " * 5000
    write(tmp_path, {"secret/1.eml": secret, "other/2.eml": mail("The hall is free.", subject="Hall")})
    assert len(export(tmp_path, f"--query=from:dee {SECRET}")) == 1
    return tmp_path


def holds_secret(home):
    return any(SECRET[3:].encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_the_mode_is_really_on():
    connection = sqlite3.connect(":memory:")
    connection.execute("CREATE VIRTUAL TABLE words USING fts5 (text)")
    with pytest.raises(sqlite3.OperationalError, match="may not be modified"):
        connection.execute("DELETE FROM words_data")
    connection.close()


def test_an_export_after_a_deletion_erases_the_mail(folder, export, home):
    assert holds_secret(home)
    (folder / "secret/1.eml").unlink()
    assert len(export(folder, "--query=hall")) == 1
    assert not holds_secret(home)


def test_forgetting_erases_the_mail(folder, export, home):
    assert main(["forget", str(folder / "secret")]) == 0
    assert not holds_secret(home) and list(home.rglob("index.sqlite"))


def test_a_disk_with_no_room_for_a_copy_puts_off_only_the_rewriting(folder, export, home, monkeypatch):
    (folder / "secret/1.eml").unlink()
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
        assert len(export(folder)) == 1
    (file,) = home.rglob("index.sqlite")
    size = file.stat().st_size
    export(folder)
    assert file.stat().st_size < size and not holds_secret(home)


def test_forgetting_says_when_it_has_no_room_to_finish(folder, export, home, monkeypatch, capfd):
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
        assert main(["forget", str(folder / "secret")]) == 1
    assert "traces of the mail may remain" in capfd.readouterr().err
    assert main(["forget", str(folder / "secret")]) == 0 and not holds_secret(home)
