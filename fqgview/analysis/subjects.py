"""What the subject of each message says, without the marks that mail programs and lists add."""

import re
from collections import Counter
from functools import cache

from fqgview.analysis.arrays import Ints
from fqgview.analysis.prose import SENTENCE_CHARACTERS, Prose
from fqgview.mail.subjects import title

_TAG_OR_FORMER_SUBJECT = re.compile(r"[(\[]\s?was\b.*|\[[^\[\]]*\]", re.IGNORECASE)


def bare_subjects(prose: Prose) -> list[str]:
    """For each post: "Re: [club] Ferry (was: Hall)" gives "Ferry". One with no subject has its parent's."""
    subjects: list[str] = []
    bare = cache(_bare)
    for post in prose.graph.posts:
        own = bare(post.message.subject) if post.message else ""
        subjects.append(own or (bare(prose.graph.subject) if post.parent is None else subjects[post.parent]))
    return subjects


def own_subjects(prose: Prose, topics: Ints) -> list[str]:
    """For each topic, the subject that began in it and that most of it stands under, or else "".

    The first topic always has the subject of the thread.
    """
    subjects = prose.once(bare_subjects)
    began_in: dict[str, int] = {}
    sizes: Counter[tuple[int, str]] = Counter()
    for post, topic in zip(prose.post.tolist(), topics.tolist(), strict=True):
        began_in.setdefault(subjects[post], topic)
        sizes[topic, subjects[post]] += 1
    whole = Counter(topics.tolist())
    own = {
        t: subject for (t, subject), size in sizes.items() if began_in[subject] == t and 2 * size > whole[t]
    }
    own[topics[0]] = subjects[0]
    return [own.get(topic, "") for topic in range(topics.max() + 1)]


def _bare(subject: str) -> str:
    return " ".join(title(_TAG_OR_FORMER_SUBJECT.sub("", subject[:SENTENCE_CHARACTERS])).split())
