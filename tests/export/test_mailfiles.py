import mailbox
import os
import shutil
import subprocess

import pytest
from mailbuilder import graph_of, mail

from fqgview.analysis.analyse import analyse
from fqgview.export.mailfiles import latest_series, mbox_entry
from fqgview.mail.decode.mime import decode

REMARK = "From 10:30 on the pump is oiled."


def patch(subject, before, after, hour):
    diff = f"diff --git a/pump b/pump\n--- a/pump\n+++ b/pump\n@@ -1 +1 @@\n-{before}\n+{after}"
    return mail(f"{REMARK}\n\n---\n{diff}", subject=subject, id=f"{hour}@x", parent="0@x", date=hour)


COVER = mail("Two changes to the pump.", subject="[PATCH 0/2] pump", id="0@x", date=1)
SECOND = patch("[PATCH 2/2] seal the pump", "oiled", "sealed", 2)  # It arrived first.
FIRST = patch("[PATCH 1/2] oil the pump", "dry", "oiled", 3)
REVIEW = mail("Looks good.", sender="bo@x.org", subject="Re: [PATCH 1/2] oil the pump", parent="3@x", date=4)


def series(*mails):
    found = latest_series(analyse(graph_of(*mails)))
    return [message.subject for message in found.messages], found.missing


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ([], ["[PATCH 1/2] oil the pump", "[PATCH 2/2] seal the pump"]),
        (["[PATCH v2 1/2] oil it"], ["[PATCH v2 1/2] oil it", "[PATCH 2/2] seal the pump"]),
        (["[PATCHv2] seal the pump"], ["[PATCH 1/2] oil the pump", "[PATCHv2] seal the pump"]),
        (["[PATCH v2] all in one"], ["[PATCH v2] all in one"]),
        (["[PATCH] a reviewer's [v9] idea"], ["[PATCH 1/2] oil the pump", "[PATCH 2/2] seal the pump"]),
    ],
)
def test_the_newest_version_of_each_patch_in_order(later, expected):
    resent = [patch(subject, "a", "b", 5) for subject in later]
    assert series(COVER, SECOND, FIRST, REVIEW, *resent) == (expected, [])


def test_a_missing_patch_is_named():
    assert series(COVER, SECOND) == (["[PATCH 2/2] seal the pump"], [1])
    assert series(COVER) == ([], [])


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_git_applies_the_series(tmp_path, line_end):
    def git(*arguments, **options):
        settings = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "PATH": os.environ["PATH"]}
        command = ["git", "-c", "user.name=Bo", "-c", "user.email=bo@example.org", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=settings, **options).decode()

    (tmp_path / "pump").write_bytes(b"dry\n")
    git("init", "-q")
    git("add", "pump")
    git("commit", "-qm", "Begin")
    sources = {decode(data).subject: data.replace(b"\n", line_end) for data in (FIRST, SECOND)}
    messages = latest_series(analyse(graph_of(COVER, SECOND, FIRST, REVIEW))).messages
    git("am", input=b"".join(mbox_entry(each, sources[each.subject], for_git=True) for each in messages))
    assert (tmp_path / "pump").read_text() == "sealed\n"
    assert git("log", "-1", "--format=%an: %s: %b").strip() == f"Ada Renner: seal the pump: {REMARK}"


def test_only_a_line_that_git_would_take_for_a_separator_is_escaped_for_it():
    data = mail("From 10:30 on it runs.\nFrom 10:30:15 on: it hums.\nFrom ada Mon Mar  3 09:00:00 2025")
    lines = mbox_entry(decode(data), data, for_git=True).split(b"\n")
    assert [line for line in lines if line.startswith(b">")] == [b">From ada Mon Mar  3 09:00:00 2025"]


def test_another_program_reads_the_mbox(tmp_path):
    odd = mail("From here on.\n>From there.", sender="Zoë", id="odd@x").rstrip()
    (tmp_path / "saved").write_bytes(
        b"".join(mbox_entry(decode(data), data, for_git=False) for data in (odd, COVER))
    )
    first, second = mailbox.mbox(tmp_path / "saved")
    assert (first.get_payload(), second["Message-ID"]) == (">From here on.\n>>From there.\n", "<0@x>")
    assert second.get_from() == "ada@example.org Mon Mar  3 01:00:00 2025"
