"""Finds the patches of a conversation, and what their reviewers said of each."""

import re
from collections.abc import Iterator

from fqgview.analysis.model import Patch, Verdict
from fqgview.analysis.prose import Prose
from fqgview.graph.model import Graph, Post, Sentence
from fqgview.mail.subjects import has_reply_prefix

_PATCH_TAG = re.compile(r"\[[^\[\]]*\bPATCH(?:v\d+)?\b[^\[\]]*\]", re.IGNORECASE)
_NUMBER = re.compile(r"(?<!\d)(\d{1,4})/\d{1,4}\b")
_LEADING_TAGS = re.compile(r"(?:\s*\[[^\[\]]*\])+\s*")
_APPLIED = re.compile(
    r"""
    (?: ^ | [,;:-]\ | \b(?:and|now|all|both|patch|patches|series|been|i|we|have|ve)\ )
    (?: applied | merged | queued | pushed | committed | pulled | picked\ (?:\w+\ )?up )
    (?= \s*(?:$|[.,!;:(-]) | \ (?:to|for|into|in|on|as|with|now|it|this|these|both|all|the|thanks|up|and)\b )
    | \bi(?:'ll|’ll|\ will)\ (?:apply|take|queue|merge|pick)\ (?:it|this|these|them)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ACKED = re.compile(
    r"^\s*(?:acked|reviewed|tested)[- ]by:|\b(?:ack(?! \w)|lgtm)\b|\blooks (?:good|fine|ok|right)\b|^\+1\b",
    re.IGNORECASE | re.MULTILINE,
)
# Before the phrase, one of these makes it a wish, a denial or somebody else's deed.
_NOT_MEANT = re.compile(
    r"\b(?:not|never|if|once|when|unless|until|before|after|be|get|your|an|needs?)\b|n['’]t\b", re.IGNORECASE
)
_STRENGTH = (Verdict.UNANSWERED, Verdict.QUESTIONED, Verdict.ACKED, Verdict.APPLIED)


def find_patches(prose: Prose) -> tuple[Patch, ...]:
    """Each message with "[PATCH]" in its subject, but replies and cover letters, with its verdict.

    A review counts for the nearest patch above it. One that applies or acks a cover letter counts for the
    whole series. Applied outweighs acked, which outweighs any other comment.
    """
    graph = prose.graph
    numbers = {post.index: number for post in graph.posts if (number := _patch_number(post)) is not None}
    if not numbers:
        return ()
    reviewed: dict[int, int] = {}
    verdicts: dict[int, tuple[Verdict, int | None]] = dict.fromkeys(numbers, (Verdict.UNANSWERED, None))
    for post in graph.posts:
        if post.index in numbers:
            reviewed[post.index] = post.index
        elif post.parent in reviewed:
            patch = reviewed[post.index] = reviewed[post.parent]
            own = post.author is not None and post.author == graph.posts[patch].author
            for found in _verdicts(graph, post):
                if not own or found[0] == Verdict.APPLIED:
                    verdicts[patch] = max(verdicts[patch], found, key=_strength)
    patches = []
    for index, number in numbers.items():
        post = graph.posts[index]
        if post.message and not _is_cover(number):
            verdict = verdicts[index]
            if post.parent is not None and _is_cover(numbers.get(post.parent, "")):
                for_all = verdicts[post.parent]
                verdict = (
                    verdict if for_all[0] == Verdict.QUESTIONED else max(verdict, for_all, key=_strength)
                )
            patches.append(Patch(index, number, _LEADING_TAGS.sub("", post.message.subject, 1), *verdict))
    return tuple(patches)


def _patch_number(post: Post) -> str | None:
    """As in "03/44"; empty for a patch without a number, and None for any other post."""
    subject = post.message.subject if post.message else ""
    tags = _LEADING_TAGS.match(subject)
    if not tags or not _PATCH_TAG.search(tags[0]) or has_reply_prefix(subject):
        return None
    number = _NUMBER.search(tags[0])
    return number[0] if number else ""


def _is_cover(number: str) -> bool:
    return bool(number) and int(number.partition("/")[0]) == 0


def _strength(verdict: tuple[Verdict, int | None]) -> int:
    return _STRENGTH.index(verdict[0])


def _verdicts(graph: Graph, review: Post) -> Iterator[tuple[Verdict, int]]:
    if review.message and review.message.automatic:
        return
    for fragment in review.fragments:
        for index in graph.fragments[fragment].sentences:
            sentence = graph.sentences[index]
            if sentence.kind == "prose" and _says(_APPLIED, sentence):
                yield Verdict.APPLIED, index
            elif _says(_ACKED, sentence):
                yield Verdict.ACKED, index
            elif sentence.kind == "prose":
                yield Verdict.QUESTIONED, index


def _says(pattern: re.Pattern[str], sentence: Sentence) -> bool:
    found = pattern.search(sentence.text)
    if found is None or sentence.text.endswith("?"):
        return False
    if sentence.kind == "code":  # Only a trailer counts, and not a word in a diff.
        return found[0].endswith(":")
    return not _NOT_MEANT.search(sentence.text, 0, found.end())
