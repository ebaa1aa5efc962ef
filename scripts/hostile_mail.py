"""Mail built to be slow or large. Each function takes a size and returns the bytes of one file."""

import gzip
import random
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

VOCABULARY = [
    a + b + c + d for a in "bdgklmnprstv" for b in "aeiou" for c in "dlmnrstz" for d in ("a", "en", "ik")
]
HTML = "Content-Type: text/html\n"
MULTIPART = "Content-Type: multipart/mixed; boundary=b\n"


def sentences(seed, count=1):
    chance = random.Random(seed)
    return [" ".join(chance.choices(VOCABULARY, k=10)).capitalize() + "." for _ in range(count)]


def message(body, number=0, parent=None, headers="", subject="Hostile"):
    date = format_datetime(datetime(2020, 1, 1, tzinfo=UTC) + timedelta(minutes=number))
    reply = "" if parent is None else f"In-Reply-To: <{parent}@example.org>\n"
    return (
        f"From a@example.org Wed Jan  1 00:00:00 2020\n"
        f"From: Writer {number % 7} <w{number % 7}@example.org>\n"
        f"Date: {date}\nSubject: {subject}\nMessage-ID: <{number}@example.org>\n{reply}{headers}\n{body}\n\n"
    ).encode()


def repeated(piece, before="", after="", headers=""):
    return lambda count: message(before + piece * count + after, headers=headers)


def header(name, piece):
    return lambda count: message("Hello.", headers=f"{name}: {piece * count}\n")


def prose(count):
    return message("\n".join(sentences(0, count)))


def prose_on_one_line(count):
    return message(" ".join(sentences(0, count)))


def every_word_twice(count):
    """In 240 messages, each of which has half its words from the one before."""

    def text(number):
        own = [f"w{n}" for n in range(number * count, (number + 1) * count)]
        return "\n".join(f"I saw {' '.join(own[at : at + 20])} there." for at in range(0, count, 20))

    return b"".join(message(f"{text(n)}\n\n{text(n + 1)}", n, n - 1 if n else None) for n in range(240))


def identical_quoted_lines(count):
    line = "All work and no play makes a dull thread.\n"
    return message(line * count) + message(f"> {line}" * count + "\nQuite so.", 1, 0)


def answer_to_every_line(count):
    lines = sentences(0, count)
    answers = (f"> {line}\n\n{answer}\n" for line, answer in zip(lines, sentences(1, count), strict=True))
    return message("\n".join(lines)) + message("\n".join(answers), 1, 0)


def all_answering_all(count):
    """Two messages that replies cut into many fragments, where the second answers the whole first."""
    first, second = sentences(0, count), sentences(1, count)
    cuts = (
        "".join(f"> {line}\n\nYes, {n}.\n\n" for n, line in enumerate(lines)) for lines in (first, second)
    )
    parts = message("\n".join(first)), message("\n".join(second), 1, 0)
    return b"".join([*parts, *(message(body, 2 + n, n) for n, body in enumerate(cuts))])


def thread(count, parent_of=lambda number: number - 1, length=3):
    def body(number):
        quote = f"> {sentences(parent_of(number))[0]}\n\n" if number else ""
        return quote + "\n".join(sentences(number, length))

    return b"".join(message(body(n), n, parent_of(n) if n else None) for n in range(count))


def star(count):
    return thread(count, parent_of=lambda number: 0)


def quoting_one(count):
    """Each reply quotes all of a long first message."""
    lines = sentences(0, 1_000)
    quote = "".join(f"> {line}\n" for line in lines)
    return message("\n".join(lines)) + b"".join(
        message(quote + sentences(n)[0], n, 0) for n in range(1, count)
    )


def top_posted(count):
    parts, body = [], ""
    for number in range(count):
        body = sentences(number)[0] + body
        parts.append(message(body, number, number - 1 if number else None))
        body = f"\n\n-----Original Message-----\nFrom: Writer {number % 7}\nSubject: Hostile\n\n{body}"
    return b"".join(parts)


def diamonds(count):
    def post(number, *answered):
        quotes = "".join(f"> {sentences(other)[0]}\n\n" for other in answered)
        return message(quotes + sentences(number)[0], number, answered[0] if answered else None)

    levels = (post(n + 1, n) + post(n + 2, n) + post(n + 3, n + 1, n + 2) for n in range(0, 3 * count, 3))
    return post(0) + b"".join(levels)


def same_subject(count):
    return b"".join(message(f"> Thanks!\n\n{sentences(n)[0]}", n, subject="Re: Hello") for n in range(count))


def quote_depth(depth):
    return message("\n".join(f"{'>' * level} {line}" for level, line in enumerate(sentences(0, depth + 1))))


def mime_depth(depth):
    nested = "".join(f"Content-Type: multipart/mixed; boundary=b{n}x\n\n--b{n}x\n" for n in range(depth))
    headers, _, body = nested.partition("\n\n")
    return message(f"{body}\nHello.", headers=f"{headers}\n")


def attachment(size):
    body = "--b\n\nSee this.\n--b\nContent-Type: image/png\n\n" + ("A" * 99 + "\n") * (size // 100) + "--b--"
    return message(body, headers=MULTIPART)


def style_rules(count):
    rules = "".join(f"div .c{n} p {{ display: none }}\n" for n in range(count))
    return message(f"<style>{rules}</style>" + "<div><p>Some words.</p></div>" * count, headers=HTML)


def gzip_bomb(size):
    return gzip.compress(message("Boom.")) + gzip.compress(b"\n" * 10**6) * (size // 10**6)
