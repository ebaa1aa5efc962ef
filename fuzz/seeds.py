"""Where each fuzzer starts: inputs made from the demo mailbox, and pieces of syntax to splice in."""

from itertools import pairwise

from targets import NEXT_MESSAGE

from fqgview import paths
from fqgview.mail.decode.mime import decode
from fqgview.mail.stores.mbox import split_mbox

INBOX = paths.resource("demo", "Inbox.mbox").read_bytes()
MESSAGES = list(split_mbox([INBOX]))
BODIES = [decode(message).body for message in MESSAGES]

INPUTS = {
    "mbox": [INBOX[:2000], INBOX[:9000]],
    "mime": MESSAGES,
    "html": [message.partition(b"\n\n")[2] for message in MESSAGES if b"<html>" in message],
    "rtf": [rb"{\rtf1\ansicpg1252\fromhtml1{\fonttbl{\f0\fcharset134 A;}}{\*\htmltag <p>}\f0\'c4\u228?\par}"],
    "quoting": [NEXT_MESSAGE.join(pair).encode() for pair in pairwise(BODIES)],
    "search": [b'"open night" from:maren to:crew', b"subject:lights after:2026-10-01 has:recovered shiel"],
}
# Parted by "|".
PIECES = {
    "mbox": "\nFrom |\r\n|\n>From | Mon Sep 17 00:00:00 2001\n|\nFrom - Mon Jan  1 00:00:00 2024\nFrom: a\n",
    "mime": (
        "Content-Type: |multipart/alternative; boundary=|message/rfc822|text/html|; charset=|utf-16|base64|"
        "Content-Transfer-Encoding: |quoted-printable|; format=flowed|=?utf-8?q?|?=|Thread-Index: |; name*="
    ),
    "html": (
        "<blockquote>|<style>|</style>|<table><tr><td>|<ol start=|<li>|<pre>|<a href=|<font color=|<!--|"
        ' style="|display:none;|font-size:|color:|background:|opacity:|rgb(|hsl(|#fff|1e999|%|px|@media |{|}'
    ),
    "rtf": r"\htmlrtf|\htmlrtf0|\bin|\uc|\u-|\v|\plain|\ansicpg|65000|1200|\pict",
    "quoting": (
        "\f|\n> |\n>> |\n\n|\n-- \n|\nOn 3 March 2025, Bo Ek wrote:\n|\n-----Original Message-----\n|[...]|"
        "\nFrom: Ada Renner\nSent: |\nSubject: |\nBegin forwarded message:\n|\n  AR> |\nThanks,\nBo\n|\t|"
        "\n    x <- f(1)|\n-----BEGIN PGP SIGNATURE-----\n|\n____________________\n|写道：|。|\n@@ -1 +1 @@\n"
    ),
    "search": 'from:|to:|subject:|after:|before:|has:attachment|has:recovered|"|*|-| OR |NEAR(|9999-12-31|会',
}
