"""Where each fuzzer starts: inputs made from the demo mailbox, and pieces of syntax to splice in."""

from itertools import pairwise

from targets import NEXT_MESSAGE

from fqgview import paths
from fqgview.mail.decode.mime import decode
from fqgview.mail.stores.mbox import split_mbox

INBOX = paths.resource("demo", "Inbox.mbox").read_bytes()
MESSAGES = list(split_mbox([INBOX]))
BODIES = [decode(message).body for message in MESSAGES]
SIGNED = bytes.fromhex(
    "302a06092a864886f70d010702a01d301b0201013100301206092a864886f70d010701a00504030a48693100"
)
WINMAIL = bytes.fromhex(
    "789f3e220100 0103900600 14000000 01000000 02011310 01000000 04000000 3c623e41 0000"
    "0202900600 00000000 0000 020f800600 02000000 4869 0000"
)
PAGES = [message.partition(b"\n\n")[2] for message in MESSAGES if b"<html>" in message]

INPUTS = {
    "mbox": [INBOX[:2000], INBOX[:9000]],
    "mime": [
        *MESSAGES[:20],
        b"Content-Type: multipart/digest; boundary=b\n\n--b\n\nFrom: a@x.org\n\nHi\n--b--",
        b"Content-Type: text/calendar\n\nMETHOD:REPLY\nBEGIN:VEVENT\nCOMMENT;A=b:Hi\nEND:VEVENT",
        b"Content-Type: application/pkcs7-mime\n\n" + SIGNED,
        b"Content-Type: multipart/alternative; boundary=b\n\n--b\n\nHi\n--b\nContent-Type: text/html\n\n"
        b"<b>Ho</b><img src='data:image/gif;base64,R0lG'>https://urldefense.com/v3/__http://a*b__;Iw!!a$",
    ],
    "tnef": [WINMAIL],
    "html": PAGES,
    "cards": PAGES,
    "calendar": [
        b"METHOD:REQUEST\nBEGIN:VTIMEZONE\nTZID:Z\nBEGIN:STANDARD\nDTSTART:16010101T020000\nTZOFFSETFROM:+0200\n"
        b"TZOFFSETTO:+0100\nRRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10\nEND:STANDARD\nEND:VTIMEZONE\nBEGIN:VEVENT\n"
        b"UID:1\nDTSTART;TZID=Z:20250710T190000\nDURATION:PT1H\nDTEND;VALUE=DATE:20250712\n"
        b"RRULE:FREQ=MONTHLY;INTERVAL=2;BYDAY=TH;BYSETPOS=-1;COUNT=4;UNTIL=20260101\n"
        b"ATTENDEE;CN=A;PARTSTAT=ACCEPTED:mailto:a@x.org\nRECURRENCE-ID:20250710T190000Z\nEND:VEVENT"
    ],
    "rtf": [rb"{\rtf1\ansicpg1252\fromhtml1{\fonttbl{\f0\fcharset134 A;}}{\*\htmltag <p>}\f0\'c4\u228?\par}"],
    "quoting": [NEXT_MESSAGE.join(pair).encode() for pair in pairwise(BODIES)],
    "search": [b'"open night" from:maren to:crew', b"subject:lights after:2026-10-01 has:recovered shiel"],
}
# Parted by "|".
PIECES = {
    "mbox": "\nFrom |\r\n|\n>From | Mon Sep 17 00:00:00 2001\n|\nFrom - Mon Jan  1 00:00:00 2024\nFrom: a\n",
    "mime": (
        "Content-Type: |multipart/alternative; boundary=|message/rfc822|text/html|; charset=|utf-16|base64|"
        "Content-Transfer-Encoding: |quoted-printable|; format=flowed|=?utf-8?q?|?=|Thread-Index: |; name*=|"
        "utf-7|text/enriched|text/rtf|x-uuencode|\nTo: |\nReply-To: | via |\nList-Post: |multipart/report"
    ),
    "html": (
        "<blockquote>|<style>|</style>|<table><tr><td>|<ol start=|<li>|<pre>|<a href=|<sup>|<img | colspan=|"
        "<font color=|<!--|"
        ' style="|display:none;|font-size:|color:|background:|opacity:|rgb(|hsl(|#fff|1e999|%|px|@media |{|}'
    ),
    "tnef": "\x1f\x00|\x0d\x00\x01\x37|\x02\x01\x09\x10|\x03\x00|LZFu|MELA",
    "rtf": r"\htmlrtf|\htmlrtf0|\bin|\uc|\u-|\v|\plain|\ansicpg|65000|1200|\pict",
    "quoting": (
        "\f|\n> |\n>> |\n\n|\n-- \n|\nOn 3 March 2025, Bo Ek wrote:\n|\n-----Original Message-----\n|[...]|"
        "\nFrom: Ada Renner\nSent: |\nSubject: |\nBegin forwarded message:\n|\n  AR> |\nThanks,\nBo\n|\t|"
        "\n    x <- f(1)|\n-----BEGIN PGP SIGNATURE-----\n|\n____________________\n|写道：|。|\n@@ -1 +1 @@\n"
    ),
    "search": 'from:|to:|subject:|after:|before:|has:attachment|has:recovered|"|*|-| OR |NEAR(|9999-12-31|会',
}
PIECES["cards"] = (
    PIECES["html"] + "|<td rowspan=2>|<td colspan=3>|<caption>|<img src=x>|<a href=http://x.org>"
)
PIECES["calendar"] = (
    "BEGIN:VEVENT|END:VEVENT|DTSTART;TZID=|RRULE:|FREQ=YEARLY|;COUNT=|;UNTIL=|99991231|T000000Z"
)
