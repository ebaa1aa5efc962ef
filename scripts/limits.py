"""Exports hostile mail under a cap of 4 GB and 40 s of processor time. Needs Linux.

Past each stated limit, the item or part must be refused by name. Below, cost must grow in step with input.
Either way, an ordinary message in the same folder must come through.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import hostile_mail as mail
from hostile_mail import HTML, MULTIPART, header, repeated

from fqgview import limits

FQGVIEW = Path(sys.executable).with_name("fqgview")
MEMORY, SECONDS = 4 * 2**30, 40
STEP = 4  # Each shape also runs at this fraction of its size, and may cost twice this factor more.
NOISE_SECONDS = 0.5
NOISE_MEGABYTES = 90  # The libraries that analysis loads can hide an earlier peak of this size.
BYSTANDER = "This ordinary message comes through."

PAST_A_LIMIT = {
    "MESSAGE_BYTES": lambda: mail.attachment(limits.MESSAGE_BYTES),
    "TEXT_CHARACTERS": lambda: repeated("Ten bytes\n")(limits.TEXT_CHARACTERS // 10 + 1),
    "MARKUP_CHARACTERS": lambda: repeated("<b>Hi</b> ", headers=HTML)(limits.MARKUP_CHARACTERS // 10 + 1),
    "MIME_DEPTH": lambda: mail.mime_depth(limits.MIME_DEPTH + 1),
    "MIME_DEPTH, far": lambda: mail.mime_depth(100_000),
    "MIME_PARTS": lambda: repeated("--b\n", headers=MULTIPART)(5_000_000),
    "ADDRESS_CHARACTERS": lambda: header("To", " =?a?q?b?=x")(100_000),
    "quoted blank lines": lambda: repeated("<br>", "<blockquote>" * 400, headers=HTML)(2_000_000),
    "nested style": lambda: repeated("[", "<style>p { color: ", "</style>Hi.", headers=HTML)(100_000),
    "HTML_DEPTH": lambda: repeated("<div>", after="Hi.", headers=HTML)(limits.HTML_DEPTH + 1),
    "HTML_DEPTH, far": lambda: repeated("<div>", after="Hi.", headers=HTML)(500_000),
    "STYLE_RULES": lambda: mail.style_rules(limits.STYLE_RULES + 1),
    "QUOTE_DEPTH": lambda: mail.quote_depth(limits.QUOTE_DEPTH + 1),
    "ARCHIVE_EXPANSION": lambda: mail.gzip_bomb(10**10),
    "CONVERSATION_MESSAGES": lambda: mail.thread(limits.CONVERSATION_MESSAGES + 1),
    "CONVERSATION_CHARACTERS": lambda: mail.thread(limits.CONVERSATION_CHARACTERS // 10**6, length=20_000),
    "CONVERSATION_LINES": lambda: repeated("\n", "a", "b")(limits.CONVERSATION_LINES),
    "CONVERSATION_WORDS": lambda: mail.thread(limits.CONVERSATION_CHARACTERS // 70_000, length=1_000),
    "CONVERSATION_SENTENCES": lambda: repeated("Go on. ")(limits.CONVERSATION_SENTENCES + 1),
    "CONVERSATION_LINKS": lambda: mail.all_answering_all(int(limits.CONVERSATION_LINKS**0.5) + 1),
}
SHAPES = {
    "megabyte word": (repeated("x"), 2_000_000),
    "megabyte line of prose": (mail.prose_on_one_line, 20_000),
    "megabyte line of spaces": (repeated(" ", "a", "b"), 2_000_000),
    "megabyte line of dots": (repeated(". ", "a"), 1_000_000),
    "megabyte line of brackets": (repeated("<(["), 500_000),
    "megabyte line of addresses": (repeated("a@b."), 500_000),
    "megabyte line of dashes": (repeated("-"), 2_000_000),
    "megabyte line of Chinese": (repeated("我们明天开会"), 240_000),
    "megabyte attribution": (repeated("1 May 2020, ", "On ", " wrote:\n> Hi."), 100_000),
    "many sentences": (mail.prose, 20_000),
    "longest message": (mail.prose, limits.TEXT_CHARACTERS // 70),
    "wordiest conversation": (
        lambda size: mail.thread(size // 11_000, length=1_000),
        limits.CONVERSATION_WORDS,
    ),
    "most quoted conversation": (
        lambda size: mail.quoting_one(size // 70_000),
        limits.CONVERSATION_CHARACTERS,
    ),
    "blank lines": (repeated("\n", "a", "b"), limits.CONVERSATION_LINES - 1),
    "every word twice": (mail.every_word_twice, 2_400),
    "identical quoted lines": (mail.identical_quoted_lines, 80_000),
    "attributions": (repeated("On 1 May 2020, Ada wrote:\n"), 40_000),
    "header blocks": (repeated("From: Ada\nSent: 1 May 2020\nTo: Bo\nSubject: Hi\n\nHello.\n\n"), 400),
    "signatures": (repeated("Thanks,\nAda\n-- \n"), 40_000),
    "unescaped From lines": (repeated("From here on\n"), 100_000),
    "answer to every line": (mail.answer_to_every_line, 4_000),
    "long thread": (mail.thread, 2_000),
    "longest thread": (mail.thread, limits.CONVERSATION_MESSAGES),
    "replies to one message": (mail.star, 2_000),
    "top-posted chain": (lambda size: mail.top_posted(int(size**0.5)), 300**2),
    "all answering all": (
        lambda size: mail.all_answering_all(int(size**0.5)),
        limits.CONVERSATION_LINKS // 2,
    ),
    "stacked diamonds": (mail.diamonds, 600),
    "one subject, no headers": (mail.same_subject, 4_000),
    "deep quotes": (mail.quote_depth, limits.QUOTE_DEPTH),
    "large attachment": (mail.attachment, limits.MESSAGE_BYTES * 9 // 10),
    "MIME parts": (repeated("--b\n\nHi.\n", headers=MULTIPART), limits.MIME_PARTS - 10),
    "recipients": (header("To", "A B <a@example.org>, "), limits.ADDRESS_CHARACTERS // 22),
    "malformed encoded words": (header("Thread-Index", " =?a?q?b?=x =?a?b?"), 400_000),
    "damaged base64": (repeated("QUJD*QUJD\n", headers="Content-Transfer-Encoding: base64\n"), 100_000),
    "wrapped links": (repeated("https://urldefense.com/v3/__\n"), 40_000),
    "HTML spaces": (repeated("<b>&nbsp;</b>", "a", "b", headers=HTML), 400_000),
    "nested tables": (repeated("<table><tr><td>a<tr><td><a href=http://a>b", headers=HTML), 2_000),
    "references": (header("References", "<a@example.org> "), 100_000),
    "deep HTML": (repeated("<div>Hi. ", headers=HTML), limits.HTML_DEPTH - 10),
    "HTML paragraphs": (repeated("<p><b>Some</b> words.</p>\n", headers=HTML), 40_000),
    "HTML with unclosed links": (repeated("<a href=http://a.example/>a<pre>b\n", headers=HTML), 2_400),
    "HTML open brackets": (repeated("< ", headers=HTML), 400_000),
    "style rules": (lambda size: mail.style_rules(int(size**0.5)), limits.STYLE_RULES**2),
}


class Outcome(NamedTuple):
    seconds: float
    megabytes: float
    refused: bool
    fault: str


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


def export(content, format):
    with tempfile.TemporaryDirectory() as scratch:
        folder, output = Path(scratch, "mail"), Path(scratch, "export")
        folder.mkdir()
        (folder / "hostile").write_bytes(content)
        (folder / "ordinary").write_bytes(mail.message(BYSTANDER, number=10**6, subject="Ordinary"))
        with subprocess.Popen(
            [FQGVIEW, "export", folder, "--format", format, "-o", output],
            env=os.environ | {"FQGVIEW_HOME": f"{scratch}/home"},
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=cap,
        ) as process:
            errors = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
        refused = "over the limit" in errors
        if os.WIFSIGNALED(status):
            fault = f"killed by signal {os.WTERMSIG(status)}"
        elif errors and (not refused or "Traceback" in errors):
            fault = errors.strip().splitlines()[-1][-150:]
        elif not output.exists() or BYSTANDER.encode() not in output.read_bytes():
            fault = "the ordinary message is missing"
        else:
            fault = ""
    return Outcome(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000, refused, fault)


def check_limit(name, format, idle):
    outcome = export(PAST_A_LIMIT[name](), format)
    return (
        outcome,
        "refused" if outcome.refused else "",
        outcome.fault or "not refused" * (not outcome.refused),
    )


def check_shape(name, format, idle):
    build, size = SHAPES[name]
    small, large = export(build(size // STEP), format), export(build(size), format)
    time = (large.seconds - idle.seconds) / max(small.seconds - idle.seconds, NOISE_SECONDS)
    memory = (large.megabytes - idle.megabytes) / max(small.megabytes - idle.megabytes, NOISE_MEGABYTES)
    fault = large.fault or "refused" * large.refused or "grows too fast" * (max(time, memory) > 2 * STEP)
    return large, f"{STEP}x input: {max(time, 0):4.1f}x time, {max(memory, 0):4.1f}x memory", fault


def main():
    checks = dict.fromkeys(PAST_A_LIMIT, check_limit) | dict.fromkeys(SHAPES, check_shape)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run only the cases whose names contain one of these")
    parser.add_argument(
        "--format", choices=("jsonl", "html"), default="jsonl", help="html also lays graphs out"
    )
    args = parser.parse_args()
    chosen = [name for name in checks if any(part in name for part in args.names or [""])]
    if not chosen:
        parser.error("no such case")
    idle, failed = export(mail.prose(3), args.format), 0
    for name in chosen:
        outcome, note, fault = checks[name](name, args.format, idle)
        failed += bool(fault)
        cost = f"{outcome.seconds:5.1f} s {outcome.megabytes:5.0f} MB"
        print(f"{name:<28}{cost}  {note}{f'  FAILED: {fault}' * bool(fault)}", flush=True)
    print(f"{len(chosen) - failed} of {len(chosen)} held")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
