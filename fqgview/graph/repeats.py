"""A closing block that a sender or a list repeats is a signature, whatever it looks like."""

from collections import defaultdict
from collections.abc import Sequence

from fqgview.graph.matching.traced import Run, TracedBody
from fqgview.mail.message import Message
from fqgview.quoting.lines import OWN, label, paragraphs
from fqgview.quoting.zones.model import SAID, Zone
from fqgview.quoting.zones.shapes import FIRST_PERSON, is_rule, reads_as_prose
from fqgview.quoting.zones.zoning import unfold_trailers

_CLOSING_PARAGRAPHS = 4
_LONGEST_WORDS = 120
_CLOSINGS = (Zone.SIGN_OFF, Zone.SIGNATURE)
_Words = tuple[str, ...]


def label_repeated_closings(messages: Sequence[Message], bodies: Sequence[TracedBody]) -> None:
    """Label the last paragraphs that end several messages: a signature if of one sender, else a footer."""
    own = [
        list(paragraphs([line for line in body.lines if line.voice == OWN or not line.text]))
        for body in bodies
    ]
    _label_below_signatures(messages, own)
    said = [[p for p in found if any(line.zone in SAID and line.words for line in p)] for found in own]
    # Told apart by how they open, so that a message that was sent again is not all signature.
    openings: dict[_Words, dict[_Words, set[object]]] = defaultdict(lambda: defaultdict(set))
    for message, found in zip(messages, said, strict=True):
        for paragraph in found[1:][-_CLOSING_PARAGRAPHS:]:
            openings[_words(paragraph)][_words(found[0])].add(message.sender)
    for message, everything, found in zip(messages, own, said, strict=True):
        for paragraph in reversed(found[1:][-_CLOSING_PARAGRAPHS:]):
            uses = openings[_words(paragraph)].values()
            if len(uses) < 2 or len(_words(paragraph)) > _LONGEST_WORDS:
                break
            place = everything.index(paragraph)
            above = everything[place - 1][-1]
            is_set_off = above.zone in _CLOSINGS or is_rule(above.text) or is_rule(paragraph[0].text)
            is_plain = not any(line.zone is Zone.CODE or reads_as_prose(line.text) for line in paragraph)
            by_sender = sum(message.sender in senders for senders in uses)
            is_code = any(line.zone is Zone.CODE for line in paragraph)
            speaks = len(paragraph) > 2 and any(FIRST_PERSON.search(line.text) for line in paragraph)
            is_signed_below = any(x.zone in _CLOSINGS for p in everything[place + 1 : place + 2] for x in p)
            speaks |= is_signed_below and any(reads_as_prose(line.text) for line in paragraph)
            if above.text.endswith(":") or ((is_code or speaks) and not is_set_off):
                break
            if by_sender >= 2 and (is_set_off or is_plain or len(_words(paragraph)) >= 6):
                label([line for line in paragraph if line.zone in SAID], Zone.SIGNATURE)
            elif len(uses) >= (2 if is_set_off and not is_code else 3) and len(_words(paragraph)) >= 8:
                label([line for line in paragraph if line.zone in SAID], Zone.FOOTER)
            else:
                break
            unfold_trailers(paragraph)


def _label_below_signatures(messages: Sequence[Message], own: Sequence[list[Run]]) -> None:
    """A signature can run on for many paragraphs of prose, the same below each of a sender's messages."""
    tails: dict[object, dict[_Words, Run]] = defaultdict(dict)
    for message, found in zip(messages, own, strict=True):
        lines = [line for paragraph in found for line in paragraph]
        start = next((i for i, line in enumerate(lines) if line.text == "--" and line.zone in _CLOSINGS), 0)
        if start and (tail := [line for line in lines[start:] if line.zone in SAID]):
            tails[message.sender, _words(tail)][_words(lines[:start])] = tail
    for uses in tails.values():
        for tail in uses.values() if len(uses) > 1 else ():
            label(tail, Zone.SIGNATURE)
            unfold_trailers(tail)


def _words(paragraph: Run) -> _Words:
    return tuple(word for line in paragraph for word in line.words)
