"""Tells whether a reply applies patches, and which."""

import re

from fqgview.graph.model import Sentence

_APPLIED = re.compile(
    r"""
    (?: ^ | [,;:-]\ | \b(?:and|now|all|both|patch|patches|series|been|i|we|have|ve)\ )
    (?: applied | merged | queued | pushed | committed | pulled | picked\ (?:\w+\ )?up )
    (?= \s*(?:$|[.,!;:(-]) | \ (?:to|for|into|in|on|as|with|now|it|this|these|both|all|the|thanks|up|and)\b )
    | \bi(?:'ll|’ll|\ will)\ (?:apply|take|queue|merge|pick)\ (?:it|this|these|them)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Before the phrase, one of these makes it a wish, a denial or somebody else's deed.
_NOT_MEANT = re.compile(
    r"\b(?:not|never|if|once|when|unless|until|before|after|be|get|your|an|needs?)\b|n['’]t\b", re.IGNORECASE
)


def says_applied(sentence: Sentence) -> bool:
    """Whether its writer announces having applied what the message answers."""
    found = _APPLIED.search(sentence.text)
    if not found or sentence.kind == "code" or sentence.text.endswith("?"):
        return False
    return not _NOT_MEANT.search(sentence.text, 0, found.end())
