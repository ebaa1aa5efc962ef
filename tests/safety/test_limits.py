"""Each limit, made small, refuses its item by name. scripts/limits.py tries them at full size."""

import gzip

import pytest
from mailbuilder import mail, mbox, write

from fqgview import limits

HTML = {"Content-Type": "text/html"}
NESTED = "".join(f"--b{n}x\nContent-Type: multipart/mixed; boundary=b{n + 1}x\n\n" for n in range(60))
LINES = [f"Point {n} of the plan is number {n} on the list." for n in range(40)]
ANSWERS = "".join(f"> {line}\n\nYes to {n}.\n\n" for n, line in enumerate(LINES))
THREAD = mbox(
    mail("\n".join(LINES), id="1@x", date=9), mail(ANSWERS, parent="1@x", date=10), mail("No.", parent="1@x")
)
PAST = {
    "MESSAGE_BYTES": (1000, THREAD),
    "TEXT_CHARACTERS": (1000, THREAD),
    "LINE_CHARACTERS": (40, THREAD),
    "MIME_DEPTH": (50, mail(NESTED, headers={"Content-Type": "multipart/mixed; boundary=b0x"})),
    "HTML_DEPTH": (20, mail("<div>" * 21, headers=HTML)),
    "STYLE_RULES": (2, mail(f"<style>{'p { color: red }' * 3}</style>", headers=HTML)),
    "QUOTE_DEPTH": (2, mail(">>> Deep.")),
    "CONVERSATION_MESSAGES": (2, THREAD),
    "CONVERSATION_CHARACTERS": (1000, THREAD),
    "CONVERSATION_LINES": (30, THREAD),
    "CONVERSATION_WORDS": (100, THREAD),
    "CONVERSATION_SENTENCES": (30, THREAD),
    "CONVERSATION_LINKS": (30, THREAD),
}
BYSTANDER = mail("All is well.", subject="Other")


@pytest.mark.parametrize("name", PAST)
def test_past_a_limit_the_item_is_refused_and_the_rest_is_read(name, tmp_path, monkeypatch, export):
    limit, data = PAST[name]
    monkeypatch.setattr(limits, name, limit)
    assert "Other" in [found["subject"] for found in export(write(tmp_path, {"a": data, "b": BYSTANDER}))]
    assert f"over the limit of {limit:,} " in export.errors


def test_an_archive_that_expands_too_far(tmp_path, monkeypatch, export):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 100_000)
    bomb = gzip.compress(mbox(mail("\n" * 1_000_000)))
    assert len(export(write(tmp_path, {"a.gz": bomb, "b": BYSTANDER}))) == 1
    assert "200-fold archive expansion" in export.errors
