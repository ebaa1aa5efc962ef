import json
import os
import subprocess
import sys

import pytest
from mailbuilder import mail, mbox, write

from fqgview.cli import main
from fqgview.cli.commands import COMMANDS

FIRST = mail("The hall is free. Who has the keys?", id="1@x", date=9)
REPLY = mail(
    "> Who has the keys?\n\nThe caretaker has the keys.", sender="Bo <bo@x.org>", parent="1@x", date=10
)
OTHER = mail("The coach leaves at noon.", subject="Trip", id="3@x", date=11)


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path, {"Inbox": mbox(FIRST, OTHER), "Sent": mbox(REPLY, FIRST)})


def test_sent_joins_inbox_and_copies_name_their_files(folder, export):
    plans, _ = export(folder / "Inbox", folder / "Sent")
    first, reply = plans["messages"]
    assert first["sources"] == [str(folder / "Inbox"), str(folder / "Sent")]
    assert (first["message_id"], first["date"], reply["parent"]) == (
        "1@x",
        "2025-03-03T09:00:00+00:00",
        first["id"],
    )
    assert [s["clue_words"] for s in plans["sentences"]] == [[], ["keys"], ["keys"]]


@pytest.mark.parametrize("choice", [("--query", "coach"), ("--message-id", "<3@x>")])
def test_choosing_conversations(folder, export, choice):
    assert [conversation["subject"] for conversation in export(folder, *choice)] == ["Trip"]


@pytest.mark.parametrize(("length", "count"), [("2", 2), ("100%", 3), ("1%", 1), ("99", 3)])
def test_the_length_selects_the_best_ranks(folder, export, length, count):
    sentences = export(folder, "--length", length)[0]["sentences"]
    assert sorted(s["rank"] for s in sentences if s["selected"]) == list(range(1, count + 1))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "nowhere: no such file"),
        (["export", "nowhere"], "nowhere: no such file"),
        (["index", "empty"], "no mail found in"),
        (["export"], "name a mailbox"),
        (["export", "Inbox", "--summarizer", "best"], "'best' is not installed"),
        (["export", "Inbox", "--length", "long"], "long"),
        (["export", "Inbox", "--message-id", "9@x"], "no message has the Message-ID 9@x"),
        (["export", "Inbox", "--query", "after:03/04/2025"], "either of two days"),
    ],
)
def test_bad_input_is_named(folder, monkeypatch, capfd, arguments, cause):
    monkeypatch.chdir(folder)
    (folder / "empty").mkdir()
    assert main(arguments) == 1
    output, errors = capfd.readouterr()
    assert output == "" and cause in errors and errors.count("\n") == 1


def test_a_flaw_in_a_message_is_reported_each_time_and_stops_nothing(folder, export):
    write(folder, {"Deep": mbox(mail(">" * 600 + " Deep."), OTHER)})
    for _ in range(2):
        assert len(export(folder)) == 3
        assert "read in part: Plans: a text/plain part is shown only in part: over the" in export.errors


def test_the_same_input_gives_the_same_bytes_in_any_process():
    def run(**environment):
        command = [sys.executable, "-m", "fqgview", "export", "--demo"]
        return subprocess.check_output(command, env=os.environ | environment)

    output = run(PYTHONHASHSEED="1", TZ="Asia/Tokyo")
    assert output == run(PYTHONHASHSEED="2", TZ="UTC", LC_ALL="C")
    assert max(len(json.loads(line)["messages"]) for line in output.splitlines()) >= 25


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capfd):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert capfd.readouterr().out.startswith("usage: fqgview")


def test_plugins_are_listed(capfd):
    assert main(["plugins"]) == 0
    assert {"cws-plus", "pairwise", "mbox"} <= set(capfd.readouterr().out.split())


def test_an_indexed_folder_that_is_missing_is_unavailable_and_keeps_its_index(folder, home, capfd):
    assert main(["index", str(folder)]) == 0
    folder.rename(folder.with_name(f"{folder.name}-away"))
    assert main(["export", str(folder)]) == 1
    assert f"{folder.name}: unavailable" in capfd.readouterr().err
    assert b"The coach leaves" in next(home.rglob("index.sqlite")).read_bytes()


def test_piped_mail_that_a_killed_run_left_is_removed_by_the_next(folder, home):
    left = write(home / "cache/piped/killed", {"standard input": OTHER})
    assert main(["index", str(folder)]) == 0 and not left.exists()
