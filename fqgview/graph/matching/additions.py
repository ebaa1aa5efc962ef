"""Explains marked, quoted-looking text that no original has: a console, an answer, or a stray quote."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from fqgview.graph.matching.traced import Run, TracedLine
from fqgview.graph.model import Alteration
from fqgview.graph.recovery import new_stretches
from fqgview.mail.phrases import any_phrase
from fqgview.quoting.lines import OWN
from fqgview.quoting.prompts import may_be_typed
from fqgview.quoting.zones.model import SAID, Zone

_INLineCUE = re.compile(any_phrase("inline_cues"), re.IGNORECASE)
_ANSWER_TAG = re.compile(r"\s*(?:\[[A-Z][\w ,.]{0,30}\]\s*\w|[A-Z]{2,3}:\s|=+>\s|-+>\s)")
_SHORTEST_STRAY = 5  # Words. Anything shorter is more often damage than a message.


@dataclass
class Additions:
    """The text in a quote that its present original lacks: the quoter's answers, and quotes of other text."""

    answers: list[Run] = field(default_factory=list)
    strays: list[Run] = field(default_factory=list)
    alterations: list[Alteration] = field(default_factory=list)


def is_console(run: Sequence[TracedLine]) -> bool:
    worded = [line for line in run if line.words]
    return (
        bool(worded)
        and all(line.is_new and (line.zone is Zone.CODE or may_be_typed(line.text)) for line in worded)
        and not any(line.wrapped for line in worded)
    )


def announces_answers(lines: Sequence[TracedLine]) -> bool:
    """Whether the writer says that the answers are in the quote, or says nothing outside it."""
    said = [line.text for line in lines if line.voice == OWN and line.zone in SAID and line.words]
    return not said or bool(_INLineCUE.search(" ".join(said[:3])))


def sort_additions(runs: Sequence[Run], is_direct: bool, expects_answers: bool) -> Additions:
    """For a marked voice whose original is present."""
    additions = Additions()
    for run in runs:
        is_inside_quote = any(line.words and not line.is_new for line in run)
        for stretch in new_stretches(run):
            if not (said := [line for line in stretch if line.zone in SAID and line.words]):
                continue
            if is_direct and (_ANSWER_TAG.match(said[0].text) or (expects_answers and is_inside_quote)):
                additions.answers.append(stretch)
                continue
            if sum(len(line.words) for line in said) >= _SHORTEST_STRAY or not is_inside_quote:
                additions.strays.append(stretch)
            if is_inside_quote and any(line.zone is Zone.PROSE for line in said):
                additions.alterations.append(Alteration("", " ".join(line.text.strip() for line in said)))
    return additions
