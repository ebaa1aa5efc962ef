import os
import random
import signal
import stat
import subprocess
import time

import pytest
from mailbuilder import mail, mbox, write

from fqgview.cli import main
from fqgview.library.library import Library
from fqgview.services import analysing, listing
from fqgview.userdata import store
from fqgview.userdata.topic_edits import NamedTopic, TopicEdits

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


@pytest.mark.parametrize("name", ["mail", "renamed"])
def test_forgetting_erases_a_renamed_folder_with_its_topic_names_and_keeps_the_rest(folder, home, name):
    other = write(folder.with_name("other"), {"1.eml": mail("Something else.")})
    assert main(["index", str(folder), str(other)]) == 0
    store.save_topic_edits(["a"], [folder], TopicEdits(None, (NamedTopic(SECRET, frozenset()),)))
    folder.rename(folder.with_name("renamed"))
    assert main(["forget", str(folder.with_name(name))]) == 0
    assert holders(home) == [] and b"Something else." in next(home.rglob("index.sqlite")).read_bytes()


@pytest.mark.parametrize(
    ("before", "after"),
    [("mail", "renamed"), ("mail/in", "renamed"), ("mail", "renamed/in"), ("mail/in/1.eml", ".")],
)
def test_mail_that_is_deleted_after_its_folder_was_renamed_is_erased(tmp_path, home, before, after):
    write(
        tmp_path, {"mail/in/1.eml": mail(f"The word is {SECRET}."), "mail/in/2.eml": mail("Something else.")}
    )
    assert main(["index", str(tmp_path / before)]) == 0
    (tmp_path / "mail").rename(tmp_path / "renamed")
    assert main(["index", str(tmp_path / after)]) == 0 and holders(home)
    (tmp_path / "renamed/in/1.eml").unlink()
    assert main(["index", str(tmp_path / after)]) == 0
    assert holders(home) == []


@pytest.mark.parametrize("next_opened", [["old.mbox"], ["new.mbox"], ["old.mbox", "new.mbox"]])
def test_an_opened_mbox_that_is_deleted_is_erased(tmp_path, home, capfd, next_opened):
    write(
        tmp_path,
        {"old.mbox": mbox(mail(f"The word is {SECRET}.")), "new.mbox": mbox(mail("Something else."))},
    )
    assert (
        main(["index", str(tmp_path / "old.mbox"), *[str(tmp_path / "new.mbox")] * (len(next_opened) - 1)])
        == 0
    )
    (tmp_path / "old.mbox").unlink()
    main(["index", *(str(tmp_path / name) for name in next_opened)])
    assert holders(home) == [] and "unavailable" not in capfd.readouterr().err


def test_deleted_mail_leaves_no_word_in_any_view_or_file(tmp_path, home):
    def note(n):
        body = f"Zq{n}x wrote:\n> We saw zq{n}x today.\n\nSo zq{n}x it is. " + "More. " * chance.randrange(
            300
        )
        return mail(body, subject=f"Re: zq{n}x", id=f"zq{n}x@example.org", sender=f"zq{n}x@example.org")

    chance, paths = random.Random(0), (tmp_path,)
    write(tmp_path, {f"in/zq{n}x.eml": note(n) for n in range(150)})
    with Library([tmp_path / "in"]) as inner, Library(paths) as library:
        inner.refresh()
        library.refresh()
        analysing.preview(paths, library.search(), "")
        assert listing.rows(paths, library.search())[0].recovered
        left = chance.sample(range(150), 150)
        while len(left) > 10:
            for _ in range(10):
                (tmp_path / f"in/zq{left.pop()}x.eml").unlink()
            library.refresh()
            stored = b"".join(
                path.read_bytes() for path in home.rglob("*.sqlite*") if "-shm" not in path.name
            )
            assert {n for n in range(150) if b"q%dx" % n in stored} == set(left)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
@pytest.mark.parametrize("command", [["export", "-"], ["-"]], ids=["export", "window"])
def test_piped_mail_leaves_nothing_behind_after_a_signal(home, program, command, name):
    number = getattr(signal, name)
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    with subprocess.Popen(
        [program, *command], preexec_fn=lambda: signal.signal(number, signal.SIG_DFL), **pipes
    ) as process:
        # Its export fills the pipe, so that the program cannot end by itself.
        process.stdin.write(mail(f"The word is {SECRET}. " * 2000))
        process.stdin.close()
        while process.poll() is None and not list(home.rglob("index.sqlite")):
            time.sleep(0.05)
        process.send_signal(number)
        assert process.wait(60) == 128 + number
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
