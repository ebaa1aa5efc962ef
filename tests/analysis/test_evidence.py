from math import log

import numpy as np
import pytest
from pumpthread import PUMP
from sketch import prose_of

from fqgview.analysis import clues
from fqgview.analysis.clues import clue_scores
from fqgview.analysis.evidence.table import evidence
from fqgview.analysis.linear import LinearModel, linear_models, sentence_ngrams
from fqgview.analysis.prose import Prose
from fqgview.analysis.turns import Turns


@pytest.mark.parametrize("at_once", [1, 1000])
def test_clue_words_are_counted_in_parents_and_children(monkeypatch, at_once):
    monkeypatch.setattr(clues, "CELLS_AT_ONCE", at_once)
    prose = prose_of(
        "hall hall piano ferry", "hall ferry", "piano rent hall", "rent", edges=[(1, 0), (2, 0), (3, 2)]
    )
    assert clue_scores(prose).tolist() == [2 * 2 + 1 + 1, 2 + 1, 1 + 1 + 2, 1]


def test_evidence():
    prose = prose_of(
        "We should book the town hall! | (Ring 555-0100.)",
        "We should book the ferry:",
        edges=[(1, 0)],
        subject="Hall",
    )
    spread = log(2) / log(3)  # Of "book", the one stem that both messages use.
    assert clue_scores(prose).tolist() == [1, 0, 1]
    expected = {
        "ClueScore": [log(2), 0, log(2)],
        "clue words in answers": [1 / 4, 0, 0],
        "clue words in parents": [0, 0, 1 / 3],
        "shared words": [spread / 4, 0, spread / 3],
        "brings up shared words": [log(1 + spread), 0, 0],
        "subject": [1, 0, 0],
        "echo": [0, 0, 1 / 2],
        "position": [0, log(1 + 6 / 20), 0],
        "length": [log(7), log(4), log(6)],
        "running text": [1, 0, 1],
        "cue: proposal": [1, 0, 1],
        "introduces something": [0, 0, 1],
        "aside": [0, 1, 0],
        "exclaims": [1, 0, 0],
        "contact details": [0, 1, 0],
        "ends a branch": [0, 0, 1],
    }
    found = evidence(prose)
    assert {name: found[name].tolist() for name in expected} == {
        name: pytest.approx(values) for name, values in expected.items()
    }


@pytest.mark.parametrize(
    ("feature", "posts"),
    [
        ("opening message", {0}),
        ("asker returns", {2, 4}),
        ("asker rejects it", {1}),
        ("asker thanks for it", {3}),
        ("asker confirms it", {3}),
        ("asker is content at last", {4}),
        ("after the asker left", {5}),
    ],
)
def test_the_askers_reactions_mark_what_they_answer(feature, posts):
    prose = Prose(PUMP)
    assert set(prose.post[evidence(prose)[feature] > 0].tolist()) == posts


def test_a_bare_forward_is_not_the_opening_and_a_post_of_code_is_passed_over():
    prose = prose_of("See below.", "The roof of the hall leaks again.", "$ ls", "Oh.", edges=[(2, 1), (3, 2)])
    turns = Turns(prose)
    assert (turns.opening, turns.parent.tolist()) == (1, [-1, -1, 1])


@pytest.mark.parametrize(
    ("text", "is_question"),
    [
        ("Is it fixed?", True),
        ('Did he say "no"?! :-)', True),
        ("Is it fixed? (I hope so.)", True),
        ("修好了吗？", True),
        ("See ?lm for more.", False),
        ("It needs the package ?spam?", False),
        ("Open https://example.org/?a=b", False),
    ],
)
def test_questions(text, is_question):
    assert prose_of(text).is_question.tolist() == [is_question]


def test_a_linear_model_adds_features_and_wording():
    model = LinearModel(1, {"a": 2}, {"^ thanks": 10, "unused": 5})
    wording = sentence_ngrams(prose_of("Thanks. | Many thanks."))
    assert model.logits({"a": [0, 1], "b": [9, 9]}, wording) == pytest.approx([1 + 10 / np.sqrt(3 + 5), 3])


@pytest.mark.parametrize("language", ["en", "de"])
def test_the_shipped_weights_are_for_these_features(language):
    models = {**linear_models("discourse", language), **linear_models("key-points", language)}
    for name in "ask", "outcome", "request", "key point":
        assert models[name].features.keys() == evidence(prose_of("Hall.")).keys()
        assert bool(models[name].ngrams) == (language == "en")
