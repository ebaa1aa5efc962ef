"""Finds answers that were typed into a quote, by their tag or their formatting.

With the original at hand, whatever it lacks is an answer. These rules are for when it is absent.
"""

from collections.abc import Sequence

from fqgview.graph.matching.formatted_answers import formatted_answers
from fqgview.graph.matching.quoters import Owners, Quoter
from fqgview.graph.matching.tagged_answers import tagged_answers
from fqgview.graph.matching.traced import Run
from fqgview.mail.message import BodySpan, Person
from fqgview.quoting.zones.model import SAID


def find_answers(
    runs: Sequence[Run], author: Person | None, quoters: Sequence[Quoter], spans: Sequence[BodySpan]
) -> Owners:
    """The answers among the new lines of a voice by `author`. `quoters` begins with the nearest."""
    lines = [line for run in runs for line in run]
    said = [line for line in lines if line.words and line.zone in SAID]
    found = tagged_answers(lines, author, quoters)
    for line, owners in formatted_answers(said, quoters[0], spans).items():
        found[line] = [
            tagged if tagged is not None else owner
            for tagged, owner in zip(found.get(line, owners), owners, strict=True)
        ]
    return {line: owners for line, owners in found.items() if line.is_new}
