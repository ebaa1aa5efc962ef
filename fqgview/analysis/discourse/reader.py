"""The thread reader that comes with fqgview."""

from collections.abc import Mapping
from dataclasses import replace

from fqgview.analysis.discourse.chances import predict, written_by_people
from fqgview.analysis.discourse.ranking import rank
from fqgview.analysis.discourse.reasons import reasons
from fqgview.analysis.discourse.roles import assign_roles
from fqgview.analysis.linear import Models, linear_models
from fqgview.analysis.model import Understanding
from fqgview.analysis.prose import Prose
from fqgview.analysis.weights import load_model


class BuiltInReader:
    """Weighs replies, clue words and cue phrases, as learned from labelled threads."""

    def __init__(self, models: Models | None = None, votes: Mapping[str, float] | None = None) -> None:
        """`models` stands in for both discourse.json and key-points.json, and `votes` for cws-plus.json."""
        self._models = models
        self._votes = votes or load_model("cws-plus")

    def read(self, prose: Prose) -> Understanding:
        """Every sentence is among the key sentences, those of automatic replies last."""
        language, written = prose.graph.language, written_by_people(prose)
        models = self._models or {
            **linear_models("discourse", language),
            **linear_models("key-points", language),
        }
        chances = predict(written, models)
        numbers = [sentence.index for sentence in written.sentences]
        ranked = [numbers[place] for place in rank(written, models, self._votes, chances)]
        why = zip(numbers, reasons(written, models["key point"], chances), strict=True)
        return replace(
            assign_roles(written, chances),
            key_sentences=tuple(dict.fromkeys([*ranked, *(sentence.index for sentence in prose.sentences)])),
            reasons={number: tuple(phrases) for number, phrases in why if phrases},
        )
