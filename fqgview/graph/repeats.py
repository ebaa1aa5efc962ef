"""A closing block that a sender or a list repeats is a signature, whatever it looks like."""

from collections import defaultdict
from collections.abc import Sequence

from fqgview.graph.matching.traced import Run, TracedBody
from fqgview.mail.message import Message
from fqgview.quoting.lines import OWN, SAID, Zone, label, paragraphs
from fqgview.quoting.zones.shapes import FIRST_PERSON, is_rule, reads_as_prose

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
            by_sender = sum(message.sender in senders for senders in uses)
            zone = _zone_of_repeat(paragraph, everything, len(uses), by_sender) if len(uses) > 1 else None
            if zone is None:
                break
            label([line for line in paragraph if line.zone in SAID], zone)


def _zone_of_repeat(paragraph: Run, everything: list[Run], uses: int, by_sender: int) -> Zone | None:
    """What a paragraph is that ends `uses` messages, `by_sender` of them this writer's. None if said."""
    place, size = everything.index(paragraph), len(_words(paragraph))
    above, below = everything[place - 1][-1], everything[place + 1 : place + 2]
    is_set_off = above.zone in _CLOSINGS or is_rule(above.text) or is_rule(paragraph[0].text)
    is_code = any(line.zone is Zone.CODE for line in paragraph)
    is_prose = any(reads_as_prose(line.text) for line in paragraph)
    is_signed = is_prose and any(line.zone in _CLOSINGS for lines in below for line in lines)
    speaks = len(paragraph) > 2 and any(FIRST_PERSON.search(line.text) for line in paragraph)
    if (
        size > _LONGEST_WORDS
        or above.text.endswith(":")
        or ((is_code or speaks or is_signed) and not is_set_off)
    ):
        return None
    if by_sender >= 2 and (is_set_off or not is_prose or size >= 6):
        return Zone.SIGNATURE
    return Zone.FOOTER if uses >= (2 if is_set_off and not is_code else 3) and size >= 8 else None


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


def _words(paragraph: Run) -> _Words:
    return tuple(word for line in paragraph for word in line.words)
