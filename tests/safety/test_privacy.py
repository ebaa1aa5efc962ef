import os
import stat
import subprocess

import pytest
from mailbuilder import mail

from fqgview.cli import main
from fqgview.library.library import Library

SECRET = "quokkamarmalade"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mail").mkdir()
    (tmp_path / "mail/1.eml").write_bytes(mail(f"The word is {SECRET}.", subject=SECRET))
    return tmp_path / "mail"


def holders(home):
    return [path for path in home.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()]


def test_all_that_is_stored_is_private_whatever_the_umask(folder, home):
    usual = os.umask(0)
    try:
        with Library([folder]) as library:
            library.refresh()
            modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in home.rglob("*")}
    finally:
        os.umask(usual)
    assert modes == {(True, 0o700), (False, 0o600)}


@pytest.mark.parametrize("opened", ["mail", "mail/1.eml", "."])
def test_forgetting_removes_the_text_from_every_index_that_holds_it(folder, home, opened):
    assert main(["index", str(folder.parent / opened)]) == 0
    assert holders(home)
    assert main(["forget", str(folder)]) == 0
    assert holders(home) == []


def test_piped_mail_leaves_nothing_behind(folder, home, program, tmp_path_factory):
    temporary = tmp_path_factory.mktemp("temporary")
    output = subprocess.check_output(
        [program, "export", "-"],
        input=(folder / "1.eml").read_bytes(),
        env=os.environ | {"TMPDIR": str(temporary)},
    )
    assert SECRET.encode() in output
    assert holders(home) + holders(temporary) == []


def test_a_file_name_cannot_steer_the_terminal(folder, capfd):
    (folder / "\x1b]0;title\x07\u202e\n.gz").write_bytes(b"\x1f\x8b broken")
    main(["index", str(folder)])
    (line,) = capfd.readouterr().err.splitlines()
    assert "title" in line and line.isprintable()
