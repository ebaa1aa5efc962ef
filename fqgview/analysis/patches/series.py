"""Finds the series that a conversation is about, and what became of its patches."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from fqgview.analysis.patches.applied import announcements
from fqgview.analysis.patches.mails import SentPatch, has_patch_tag, own_text, read_patch
from fqgview.analysis.patches.model import Patch, Remark, Series, Trailer, Version
from fqgview.analysis.patches.versions import Sending, find_versions
from fqgview.graph.model import Graph, Post
from fqgview.mail.people import parse_person, same_person
from fqgview.mail.subjects import subject_key

TRAILER = re.compile(
    r"^[ \t]*((?:acked|reviewed|tested|nacked)-by): *([^<\n]*\n?<[^<>\s]+>|[^#\n]+)",
    re.IGNORECASE | re.MULTILINE,
)


def is_about_patches(graph: Graph) -> bool:
    """Whether it opens with a patch or with a reply to one. The patch itself may be missing."""
    first = next((post.message for post in graph.posts if post.message), None)
    return first is not None and (has_patch_tag(first.subject) or read_patch(first) is not None)


def find_series(graph: Graph) -> Series | None:
    """The one that the conversation opens with, or else its last. None if it has no patch."""
    found = all_series(graph)
    return next((series for series in found if not series.is_stray), found[-1] if found else None)


def all_series(graph: Graph) -> list[Series]:
    mails = patch_mails(graph)
    if not mails:
        return []
    opening = next(post.index for post in graph.posts if post.message)
    replies = replies_under(graph, mails.keys())
    found = []
    for sendings in find_versions(mails):
        versions = [_version(graph, sending, replies) for sending in sendings]
        for place, sending in enumerate(sendings[1:], 1):
            if any(map(sending.mends, sendings[:place])):
                versions[place] = _mended(versions[place - 1], versions[place])
        found.append(Series(tuple(versions), is_stray=all(opening not in each.mails for each in sendings)))
    return found


def patch_mails(graph: Graph) -> dict[int, SentPatch]:
    """By post."""
    return {post.index: mail for post in graph.posts if post.message and (mail := read_patch(post.message))}


def replies_under(graph: Graph, posts: Iterable[int]) -> dict[int, list[Post]]:
    """For each of the posts, the present ones that have it as the nearest of them above."""
    nearest = {post: post for post in posts}
    replies: dict[int, list[Post]] = defaultdict(list)
    for post in graph.posts:
        if post.index not in nearest and post.parent in nearest:
            nearest[post.index] = nearest[post.parent]
            replies[nearest[post.index]] += [post] if post.message else []
    return replies


def _version(graph: Graph, sending: Sending, replies: dict[int, list[Post]]) -> Version:
    """What answers the cover letter holds for every patch."""
    author, applied = graph.posts[sending.first].author, _applied(graph, sending, replies)
    for_all = [] if sending.lead.number else replies[sending.first]
    patches = []
    for post, mail in sorted(sending.mails.items(), key=lambda item: item[1].number):
        if mail.number:
            given = (trailer for reply in (*replies[post], *for_all) for trailer in _given(reply))
            trailers = _distinct([*given, *_carried(graph.posts[post])])
            is_answered = any(reply.author != author for reply in replies[post])
            patches.append(
                Patch(post, mail.number, mail.title, applied.pop(mail.number, None), trailers, is_answered)
            )
    others = sum(reply.author != author for post in sending.mails for reply in replies[post])
    lead = sending.lead
    unseen = tuple((number, remark) for number, remark in applied.items() if 1 <= number <= lead.total)
    return Version(lead.version, sending.first, lead.total, tuple(patches), others, unseen)


def _mended(earlier: Version, later: Version) -> Version:
    """The earlier version, with the patches that were sent again in their old places."""
    patches = {patch.number: patch for patch in earlier.patches}
    numbers = {subject_key(patch.title): patch.number for patch in earlier.patches}
    for patch in later.patches:
        number = patch.number if later.total > 1 else numbers.get(subject_key(patch.title), patch.number)
        patches[number] = replace(patch, number=number)
    in_order = tuple(patches[number] for number in sorted(patches))
    replies = earlier.replies + later.replies
    return replace(later, total=earlier.total, patches=in_order, replies=replies, applied_unseen=())


def _applied(graph: Graph, sending: Sending, replies: dict[int, list[Post]]) -> dict[int, Remark]:
    """By patch number. Only whoever applied a patch can take that back, in a later message."""
    patches = {mail.number: mail for mail in sending.mails.values() if mail.number}
    applied: dict[int, Remark] = {}
    answered = {reply.index: post for post in sending.mails for reply in replies[post]}
    for index, post in sorted(answered.items()):
        reply = graph.posts[index]
        if not reply.message or not reply.author or _is_about_another_diff(graph, reply, post):
            continue
        before = dict(applied)
        for sentence, applies, numbers in announcements(
            reply.message,
            [graph.sentences[index] for index in graph.sentences_of(reply)],
            patches,
            sending.mails[post],
            by_author=reply.author == graph.posts[post].author,
            by_tester=any(trailer.kind == "Tested-by" for trailer in _given(reply)),
        ):
            for number in numbers:
                if applies:
                    applied.setdefault(number, Remark(sentence.index, reply.author.label, sentence.text))
                elif number in before and before[number].writer == reply.author.label:
                    applied.pop(number, None)
    return applied


def _is_about_another_diff(graph: Graph, reply: Post, patch: int) -> bool:
    """Whether its "this" is more likely a change that was proposed in the discussion."""
    parent = graph.present_parent(reply)
    return bool(parent and parent.message and parent.index != patch and "\n+++ " in parent.message.body)


def _given(reply: Post) -> Iterator[Trailer]:
    """The trailers that its writer gives. One in another's name is only being talked about."""
    if reply.message and reply.message.sender:
        for trailer in _trailers(own_text(reply.message), reply):
            if same_person(trailer.giver, reply.message.sender):
                yield trailer


def _carried(patch: Post) -> Iterator[Trailer]:
    """Those in its commit message, which its author has collected from earlier versions."""
    return _trailers(patch.message.body.partition("\n---\n")[0] if patch.message else "", patch)


def _trailers(text: str, post: Post) -> Iterator[Trailer]:
    for kind, name in TRAILER.findall(text):
        if giver := parse_person(name):
            yield Trailer(kind.capitalize(), giver, post.index)


def _distinct(trailers: Sequence[Trailer]) -> tuple[Trailer, ...]:
    first: dict[tuple[str, str], Trailer] = {}
    for trailer in trailers:
        first.setdefault((trailer.kind, trailer.giver.address.lower() or trailer.giver.name), trailer)
    return tuple(first.values())
