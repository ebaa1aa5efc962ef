"""Explains the text in a quote that its present original lacks: a banner, an answer, or a stray quote."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from fqgview.graph.drafts import Draft
from fqgview.graph.matching.citations import says_something
from fqgview.graph.matching.matcher import Matcher
from fqgview.graph.matching.traced import Run
from fqgview.graph.model import Alteration
from fqgview.graph.recovery import new_stretches
from fqgview.quoting.lines import SAID, Zone
from fqgview.quoting.zones.shapes import FIRST_PERSON

_ANSWER_TAG = re.compile(r"\s*(?:\[[A-Z][\w ,.]{0,30}\]\s*\w|[A-Z]{2,3}:\s|=+>\s|-+>\s)")
_SHORTEST_STRAY = 5  # Words. Anything shorter is more often damage than a message.
_LONGEST_BANNER = 80  # Words.


@dataclass
class Additions:
    """The quoter's answers, quotes of some other text, and what the reader is told was changed."""

    answers: list[Run] = field(default_factory=list)
    strays: list[Run] = field(default_factory=list)
    alterations: list[Alteration] = field(default_factory=list)


def added_banner(first_run: Run, matcher: Matcher, original: Draft) -> Run:
    """What stands above the very first words of the original. In any wording, a mail system put it there."""
    opening = list(
        takewhile(lambda line: line.is_new or not line.words or line.zone is Zone.NOTICE, first_run)
    )
    quoted = matcher.units(first_run[len(opening) : len(opening) + 1])
    first_units = takewhile(lambda unit: not unit.is_said, original.units())
    may_come_first = [*first_units, *[unit for unit in original.units() if unit.is_said][:1]]
    is_personal = any(FIRST_PERSON.search(line.text) or line.zone is Zone.GREETING for line in opening)
    if is_personal or sum(len(line.words) for line in opening) > _LONGEST_BANNER:
        return []
    return opening if any(unit in quoted for unit in may_come_first) else []


def sort_additions(runs: Sequence[Run], is_direct: bool, expects_answers: bool) -> Additions:
    """For a prefixed voice whose original is present."""
    additions = Additions()
    for run in runs:
        is_inside_quote = any(line.words and not line.is_new for line in run)
        for stretch in new_stretches(run):
            if not (said := [line for line in stretch if line.zone in SAID and line.words]):
                continue
            if is_direct and (_ANSWER_TAG.match(said[0].text) or (expects_answers and is_inside_quote)):
                additions.answers.append(stretch)
                continue
            if not says_something(stretch):
                if is_inside_quote and all(
                    token.strip(".,!?").isalpha() for x in said for token in x.text.split()
                ):
                    additions.alterations.append(Alteration("", " ".join(line.text.strip() for line in said)))
                continue
            if sum(len(line.words) for line in said) >= _SHORTEST_STRAY or not is_inside_quote:
                additions.strays.append(stretch)
            if is_inside_quote:
                additions.alterations.append(Alteration("", " ".join(line.text.strip() for line in said)))
    return additions
