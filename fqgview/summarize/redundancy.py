"""The evidence on whether two sentences make the same point."""

import numpy as np

from fqgview.analysis.arrays import Floats
from fqgview.analysis.discourse.chances import Chances
from fqgview.analysis.prose import Prose
from fqgview.analysis.turns import Turns


class SamePointEvidence:
    """Compares one sentence at a time with all the others."""

    def __init__(self, prose: Prose, chances: Chances) -> None:
        turns = prose.once(Turns)
        self._prose = prose
        self._turn, self._parent = turns.of_sentence, turns.parent[turns.of_sentence]
        self._ask, self._outcome = np.sqrt(chances.ask), np.sqrt(chances.outcome)

    def against(self, place: int) -> dict[str, Floats]:
        """Each feature, for every sentence paired with the one at that place."""
        prose, turn, parent = self._prose, self._turn, self._parent
        cosine = prose.directions.products_with(place)
        same_message = turn == turn[place]
        return {
            "cosine": cosine,
            "root of the cosine": np.sqrt(cosine),
            "same paragraph": prose.paragraph == prose.paragraph[place],
            "near in one message": same_message / (1 + np.abs(np.arange(len(prose)) - place)),
            "same writer": prose.speaker == prose.speaker[place],
            "one answers the other": (parent == turn[place]) | (turn == parent[place]),
            "both or neither ask a question": prose.is_question == prose.is_question[place],
            "both are the ask": self._ask * self._ask[place],
            "either is the ask": self._ask + self._ask[place],
            "both are the outcome": self._outcome * self._outcome[place],
            "either is the outcome": self._outcome + self._outcome[place],
        }
