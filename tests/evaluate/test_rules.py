import numpy as np

from fqgview.evaluate.rules import Learner, learn_rules
from fqgview.summarize.ripper import covers


def test_the_condition_with_the_greatest_foil_gain_is_chosen():
    # "x >= 4" gains 2·log2(1 / ½) = 2 bits, "x >= 2" only 3·log2(¾ / ½) = 1.75.
    learner = Learner({"x": np.arange(6.0)}, np.array([0, 0, 1, 0, 1, 1], bool))
    assert learner.best_condition(np.ones(6, bool)) == ("x", ">=", 4)


def test_pruning_drops_conditions_that_do_not_help():
    learner = Learner({"x": np.arange(6.0)}, np.arange(6) >= 3)
    assert learner.prune([("x", ">=", 3), ("x", "<=", 3)], np.ones(6, bool)) == [("x", ">=", 3)]


def test_confidence_is_laplace_corrected_precision():
    x = np.arange(100.0) % 10
    assert learn_rules({"x": x}, x >= 7) == [
        {"conditions": [("x", ">=", 7)], "confidence": round(31 / 32, 4)}
    ]


def test_learns_a_concept_of_two_rules_through_noise():
    random = np.random.RandomState(1)
    features = {name: random.randint(10, size=1000).astype(float) for name in "abcd"}
    concept = ((features["a"] >= 7) & (features["b"] <= 3)) | (features["c"] >= 9)
    rules = learn_rules(features, concept ^ (random.random_sample(1000) < 0.03))
    assert (np.any([covers(rule["conditions"], features) for rule in rules], axis=0) == concept).mean() > 0.98
    assert len(rules) <= 4


def test_learns_nothing_from_noise():
    random = np.random.RandomState(1)
    assert learn_rules({"a": random.random_sample(300)}, random.random_sample(300) < 0.2) == []
