"""Names, dates and counts as the window words them."""

from collections.abc import Iterable
from datetime import datetime, time

from fqgview.analysis.length import WORDS_A_MINUTE
from fqgview.graph.model import Graph, Post
from fqgview.mail.subjects import subject_key, title
from fqgview.present import captions
from fqgview.text import display
from fqgview.text.counts import counted

NO_SUBJECT = "(no subject)"


def dotted(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def one_line(text: str, most: int = 200) -> str:
    return captions.clipped(display.one_line(text[: 20 * most]), most)


def author_name(post: Post) -> str:
    return one_line(captions.author(post), 80)


def credit(post: Post) -> str:
    """Whose words these are, which for recovered text rests on a quote."""
    return f"{author_name(post)} (as quoted)" if post.recovered else author_name(post)


def new_subject(graph: Graph, post: Post) -> str:
    """The post's subject if it differs from that of what it replies to, as a patch's does; else empty."""
    parent = None if post.parent is None else graph.posts[post.parent]
    if parent and not _subject(parent):
        parent = graph.present_parent(post)
    own, before = _subject(post), (parent and _subject(parent)) or graph.subject
    return one_line(title(own)) if subject_key(own) != subject_key(before) else ""


def _subject(post: Post) -> str:
    return post.message.subject if post.message else post.subject


def some_names(names: Iterable[str], most: int = 3) -> str:
    distinct = list(dict.fromkeys(names))
    rest = len(distinct) - most
    return captions.listed(distinct[:most]) + (f" and {rest} more" if rest > 0 else "")


def recovery_note(graph: Graph, post: Post) -> str:
    if post.forwarded_by:
        note = f"Forwarded by {captions.authors(graph, post.forwarded_by)}"
    else:
        note = f"Known only from quotes by {captions.authors(graph, post.quoted_by) or 'somebody else'}"
    if post.date and not post.date.tzinfo and post.date.time() != time():
        note += f" · dated {post.date:%H:%M}"
    return note


def inline_answers_note(graph: Graph, post: Post) -> str:
    """A warning for recovered text in which somebody's answers could not be told from what they quote."""
    if not post.may_hold_answers_of:
        return ""
    who = captions.authors(graph, post.may_hold_answers_of)
    return f"{who} announced answers inside this text, which cannot be told apart. Some of it may be theirs."


def local(date: datetime) -> datetime:
    """In the reader's time zone. A date without one is taken to be there already."""
    try:
        return date.astimezone().replace(tzinfo=None)
    except (OverflowError, OSError, ValueError):  # Outside what the platform's clock can express.
        return date.replace(tzinfo=None)


def day_text(date: datetime | None) -> str:
    if date is None:
        return ""
    day = local(date)
    return f"{day.day} {day:%b %Y}"


def time_text(date: datetime | None) -> str:
    """An hour from an unknown time zone would make a reply look older than what it answers."""
    return f"{day_text(date)}, {local(date):%H:%M}" if date and date.tzinfo else day_text(date)


def reading_time(words: int) -> str:
    minutes = words / WORDS_A_MINUTE
    return f"{round(minutes):,} min" if minutes >= 0.9 else f"{max(5, 5 * round(minutes * 12))} s"


def file_size(size: int) -> str:
    if size < 1000:
        return counted(size, "byte")
    return f"{size / 1e3:.0f} kB" if size < 1e6 else f"{size / 1e6:.1f} MB"


def overview(graph: Graph) -> str:
    recovered = sum(post.recovered for post in graph.posts)
    messages = counted(len(graph.posts) - recovered, "message")
    people = len({post.author for post in graph.posts if post.author})
    dates = sorted(local(post.date) for post in graph.posts if post.date)
    return dotted(
        f"{messages}, {recovered:,} recovered" if recovered else messages,
        counted(people, "person", "people") if people else "",
        " – ".join(dict.fromkeys(map(day_text, dates[:1] + dates[-1:]))),
    )
