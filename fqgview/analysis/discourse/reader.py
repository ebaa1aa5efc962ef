"""The thread reader that comes with fqgview."""

from collections.abc import Iterable, Mapping

import numpy as np

from fqgview.analysis.arrays import Floats, best_first
from fqgview.analysis.discourse.chances import LEAST_FOR_A_REQUEST, likeliest_ask, predict, written_by_people
from fqgview.analysis.discourse.context import needed_context
from fqgview.analysis.discourse.endings import find_ending
from fqgview.analysis.discourse.open_questions import find_open_questions
from fqgview.analysis.discourse.ranking import Ranker
from fqgview.analysis.discourse.reasons import reasons
from fqgview.analysis.linear import Models, linear_models
from fqgview.analysis.model import Understanding
from fqgview.analysis.prose import Prose
from fqgview.analysis.turns import Turns
from fqgview.analysis.weights import load_model

MOST_WITH_A_ROLE = 3  # Of asks, and of outcomes.
LEAST_SHARE_OF_THE_BEST = 0.2
LEAST_OUTCOME = 0.02
SURE_REQUEST = 0.5


class BuiltInReader:
    """Weighs replies, clue words and cue phrases, as learned from labelled threads."""

    def __init__(self, models: Models | None = None, votes: Mapping[str, float] | None = None) -> None:
        """`models` stands in for both discourse.json and key-points.json, and `votes` for cws-plus.json."""
        self._models = models
        self._votes = votes or load_model("cws-plus")

    def read(self, prose: Prose) -> Understanding:
        """Every sentence is among the key sentences, those of automatic replies last."""
        every, language = [sentence.index for sentence in prose.sentences], prose.graph.language
        prose = prose.once(written_by_people)
        models = self._models or {
            **linear_models("discourse", language),
            **linear_models("key-points", language),
        }
        chances, turns = predict(prose, models), prose.once(Turns)
        number = [sentence.index for sentence in prose.sentences]

        def numbers(places: Iterable[int]) -> tuple[int, ...]:
            return tuple(dict.fromkeys(number[place] for place in places))

        ask, is_request = likeliest_ask(prose, chances), chances.request >= LEAST_FOR_A_REQUEST
        ending = find_ending(prose, chances.request >= SURE_REQUEST)
        still_open = find_open_questions(prose, chances, models["open question"]) if ending is None else []
        ranker = Ranker(prose, models, self._votes, chances)
        last_word = ranker.last_word() if ending is None else None
        first = [
            ask,
            *(place for place, sentence in enumerate(number) if sentence == ending and place != ask),
        ]
        results = _likeliest(chances.outcome * turns.in_reply, LEAST_OUTCOME)
        late = still_open[:1] if last_word is None else [last_word, *still_open[:1]]
        ranked, outcomes = ranker.ranking(first, [*results[:1], *late, *results[1:]]), numbers(results)
        if ending is not None:  # "That fixed it" is only half of the outcome.
            fixes = (s for s in needed_context(prose, chances.outcome).get(ending, ()) if s in number)
            outcomes = tuple(dict.fromkeys((ending, *outcomes[:1], *fixes, *outcomes)))[:MOST_WITH_A_ROLE]
        why = zip(number, reasons(prose, models["key point"], chances), strict=True)
        return Understanding(
            key_sentences=tuple(dict.fromkeys([*numbers(ranked), *every])),
            reasons={sentence: tuple(phrases) for sentence, phrases in why if phrases},
            ending=ending,
            last_word=None if last_word is None else number[last_word],
            asks=numbers([ask, *_likeliest(chances.ask, 0)])[:MOST_WITH_A_ROLE],
            outcomes=outcomes,
            open_questions=numbers(still_open),
            requests=numbers(best_first(chances.request)[: is_request.sum()]),
        )


def _likeliest(chances: Floats, above: float) -> list[int]:
    best = best_first(chances)[:MOST_WITH_A_ROLE]
    is_likely = (chances[best] > above) & (chances[best] >= LEAST_SHARE_OF_THE_BEST * np.max(chances))
    return list(map(int, best[is_likely]))
