"""Finds the series that a conversation is about, and what became of its patches."""

from fqgview.analysis.patches.applied import says_applied
from fqgview.analysis.patches.mails import has_patch_tag, read_patch
from fqgview.analysis.patches.model import Patch, Remark, Series, Version
from fqgview.analysis.patches.versions import Sending, sendings
from fqgview.graph.model import Graph


def is_about_patches(graph: Graph) -> bool:
    """Whether it opens with a patch or with a reply to one. The patch itself may be missing."""
    first = next((post.message for post in graph.posts if post.message), None)
    return first is not None and (has_patch_tag(first.subject) or read_patch(first) is not None)


def find_series(graph: Graph) -> Series | None:
    """None if the conversation has no patch."""
    mails = {post.index: mail for post in graph.posts if post.message and (mail := read_patch(post.message))}
    if not mails:
        return None
    versions = tuple(_version(graph, sending) for sending in sendings(mails))
    return Series(versions, is_stray=not is_about_patches(graph))


def _version(graph: Graph, sending: Sending) -> Version:
    applied = {
        post.parent: Remark(sentence.index, post.author.label, sentence.text)
        for sentence in graph.sentences
        if (post := graph.post_of(sentence)).parent in sending.mails
        and post.author
        and post.author != graph.posts[sending.first].author
        and says_applied(sentence)
    }
    for_all = None if sending.lead.number else applied.get(sending.first)
    patches = (
        Patch(post, mail.number, mail.title, applied.get(post, for_all))
        for post, mail in sending.mails.items()
        if mail.number
    )
    return Version(sending.lead.version, sending.first, sending.lead.total, tuple(patches))
