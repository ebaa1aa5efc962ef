"""Names, dates and counts as the window and the exports word them: one printable line, not yet escaped."""

from collections.abc import Iterable, Sequence
from datetime import datetime, time

from fqgview.analysis.length import WORDS_A_MINUTE
from fqgview.graph.model import Graph, Post
from fqgview.mail.subjects import subject_key, title
from fqgview.text.display import counted, one_line

NO_SUBJECT = "(no subject)"


def dotted(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def short_line(text: str, most: int = 200) -> str:
    return clipped(one_line(text[: 20 * most]), most)


def subject_of(graph: Graph) -> str:
    return one_line(graph.subject) or NO_SUBJECT


def author_name(post: Post) -> str:
    return short_line(post.author.label if post.author else "", 80) or "Unknown author"


def credit(post: Post) -> str:
    """Whose words these are, which for recovered text rests on a quote."""
    return f"{author_name(post)} (as quoted)" if post.recovered else author_name(post)


def new_subject(graph: Graph, post: Post) -> str:
    """The post's subject if it differs from that of what it replies to, as a patch's does; else empty."""
    parent = None if post.parent is None else graph.posts[post.parent]
    if parent and not _subject(parent):
        parent = graph.present_parent(post)
    own, before = _subject(post), (parent and _subject(parent)) or graph.subject
    return short_line(title(own)) if subject_key(own) != subject_key(before) else ""


def _subject(post: Post) -> str:
    return post.message.subject if post.message else post.subject


def joined_names(names: Sequence[str]) -> str:
    """Commas would run "Renner, Ada" and "Okafor, Ben" together."""
    return ("; " if any("," in name for name in names) else ", ").join(names)


def some_names(names: Iterable[str], most: int = 3) -> str:
    distinct = list(dict.fromkeys(names))
    rest = len(distinct) - most
    return joined_names(distinct[:most]) + (f" and {rest:,} more" if rest > 0 else "")


def authors(graph: Graph, posts: Iterable[int]) -> str:
    return some_names(author_name(graph.posts[post]) for post in posts)


def provenance(graph: Graph, post: Post) -> str:
    """On whose quote a recovered post rests. Empty for any other."""
    if post.forwarded_by:
        return f"known only as forwarded by {authors(graph, post.forwarded_by)}"
    quoters = authors(graph, post.quoted_by) or "somebody else"
    return f"known only from a quote by {quoters}" if post.recovered else ""


def recovery_note(graph: Graph, post: Post) -> str:
    """The provenance, with the hour that `time_text` leaves out."""
    has_loose_hour = post.date and not post.date.tzinfo and post.date.time() != time()
    return dotted(capitalised(provenance(graph, post)), f"dated {post.date:%H:%M}" if has_loose_hour else "")


def caution(graph: Graph, post: Post) -> str:
    """A warning for recovered text in which somebody's answers could not be told from what they quote."""
    others = authors(graph, post.may_hold_answers_of)
    return f"may include answers by {others}" if others else ""


def circumstances(graph: Graph, post: Post) -> str:
    """When a post was written and, if it is recovered, on whose quote it rests."""
    return dotted(date_text(post.date) if post.date else "", provenance(graph, post), caution(graph, post))


def date_text(date: datetime | None) -> str:
    """As the mail gives it, so that it reads the same for everybody."""
    if date is None:
        return "undated"
    if date.tzinfo:
        return f"{date:%Y-%m-%d %H:%M %z}"
    return f"{date:%Y-%m-%d}" if date.time() == time() else f"{date:%Y-%m-%d %H:%M} (zone unknown)"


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


def headcount(graph: Graph) -> str:
    """How many messages and people a conversation has."""
    recovered = sum(post.recovered for post in graph.posts)
    messages = counted(len(graph.posts) - recovered, "message")
    people = len({post.author for post in graph.posts if post.author})
    return dotted(
        f"{messages} and {recovered:,} recovered" if recovered else messages,
        counted(people, "person", "people") if people else "",
    )


def overview(graph: Graph) -> str:
    dates = sorted(local(post.date) for post in graph.posts if post.date)
    return dotted(headcount(graph), " – ".join(dict.fromkeys(map(day_text, dates[:1] + dates[-1:]))))
