"""Applies a logistic regression whose features have names."""

from collections.abc import Mapping

from scipy.special import expit

from fqgview.analysis.arrays import Bools, Floats

Weights = Mapping[str, float]  # One for each feature, and "bias".
Features = Mapping[str, Floats | Bools]  # Arrays whose shapes broadcast together.


def chances(weights: Weights, features: Features) -> Floats:
    chance: Floats = expit(weights["bias"] + sum(weights[name] * values for name, values in features.items()))
    return chance
