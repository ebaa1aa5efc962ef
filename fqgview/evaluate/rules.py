"""Learns rules with RIPPER (Cohen 1995): grow, prune, stop by description length, then optimise."""

import math
from collections.abc import Sequence

import numpy as np

from fqgview.analysis.arrays import Bools, ratio
from fqgview.summarize.ripper import Condition, Features, Rule, covers

GROWING_SHARE = 2 / 3
SPARE_BITS = 64
OPTIMISATIONS = 2
SEED = 0

Conditions = list[Condition]


def learn_rules(features: Features, wanted: Bools) -> list[Rule]:
    """Rules for the wanted examples, each with its Laplace-corrected precision as confidence."""
    learner = Learner(features, wanted)
    rules = learner.add_rules([])
    for _ in range(OPTIMISATIONS):
        rules = learner.add_rules(learner.optimise(rules))
    hits = [wanted[covers(rule, features)] for rule in rules]
    return [
        Rule(conditions=rule, confidence=round(float((hit.sum() + 1) / (len(hit) + 2)), 4))
        for rule, hit in zip(rules, hits, strict=True)
    ]


class Learner:
    """Grows, prunes and optimises RIPPER's rules on one table of examples."""

    def __init__(self, features: Features, wanted: Bools) -> None:
        self.features, self.wanted = features, wanted
        self.random = np.random.RandomState(SEED)
        self.possible_conditions = sum(2 * len(np.unique(values)) for values in features.values())

    def add_rules(self, rules: list[Conditions]) -> list[Conditions]:
        """Cover the wanted examples that are left, then drop the rules that do not pay for themselves."""
        shortest = self.bits(rules)
        while (self.wanted & (left := ~self.covered(rules))).any():
            growing, pruning = self.split(left)
            rule = self.prune(self.grow([], growing), pruning)
            bits = self.bits([*rules, rule])
            if not rule or bits > shortest + SPARE_BITS:
                break
            rules, shortest = [*rules, rule], min(shortest, bits)
        for place in reversed(range(len(rules))):
            rules = min(rules, rules[:place] + rules[place + 1 :], key=self.bits)
        return rules

    def optimise(self, rules: list[Conditions]) -> list[Conditions]:
        """Try, for each rule, a replacement and a revision."""
        for place in range(len(rules)):
            before, after = rules[:place], rules[place + 1 :]
            growing, pruning = self.split(~self.covered(before + after))
            variants = (self.prune(self.grow(start, growing), pruning) for start in ([], rules[place]))
            rules = min(rules, *([*before, rule or rules[place], *after] for rule in variants), key=self.bits)
        return rules

    def grow(self, rule: Conditions, examples: Bools) -> Conditions:
        while condition := self.best_condition(examples & covers(rule, self.features)):
            rule = [*rule, condition]
        return rule

    def best_condition(self, examples: Bools) -> Condition | None:
        """The one with the greatest FOIL gain, if any gains."""
        wanted = self.wanted[examples]
        if wanted.all() or not wanted.any():
            return None
        best: Condition | None = None
        most = 1e-9
        for name, column in self.features.items():
            values, kinds = np.unique(column[examples], return_inverse=True)
            for step in 1, -1:
                hits = np.cumsum(np.bincount(kinds, wanted)[::step])
                precision = ratio(hits, np.cumsum(np.bincount(kinds)[::step]))
                gain = hits * np.log2(np.where(hits > 0, precision, 1) / wanted.mean())
                if gain.max() > most:
                    most = gain.max()
                    best = name, "<=" if step == 1 else ">=", float(values[::step][gain.argmax()])
        return best

    def prune(self, rule: Conditions, examples: Bools) -> Conditions:
        """The beginning of the rule that is most precise on these examples."""

        def precision(conditions: Conditions) -> float:
            hits = self.wanted[examples & covers(conditions, self.features)]
            return float((hits.sum() + 1) / (len(hits) + 2))

        return max((rule[:size] for size in range(1, len(rule) + 1)), key=precision, default=rule)

    def split(self, examples: Bools) -> tuple[Bools, Bools]:
        growing = np.zeros(len(examples), bool)
        for kind in self.wanted, ~self.wanted:
            shuffled = self.random.permutation(np.flatnonzero(examples & kind))
            growing[shuffled[: math.ceil(len(shuffled) * GROWING_SHARE)]] = True
        return growing, examples & ~growing

    def covered(self, rules: Sequence[Conditions]) -> Bools:
        covered = np.zeros(len(self.wanted), bool)
        for rule in rules:
            covered |= covers(rule, self.features)
        return covered

    def bits(self, rules: Sequence[Conditions]) -> float:
        """The description length of the rules, halved for redundancy, and of the examples they get wrong."""
        theory = sum(
            math.log2(len(rule)) + _subset_bits(self.possible_conditions, len(rule)) for rule in rules if rule
        )
        covered = self.covered(rules)
        wrong = covered != self.wanted
        return theory / 2 + sum(
            _subset_bits(side.sum(), (side & wrong).sum()) for side in (covered, ~covered)
        )


def _subset_bits(size: int, chosen: int) -> float:
    return (math.lgamma(size + 1) - math.lgamma(chosen + 1) - math.lgamma(size - chosen + 1)) / math.log(2)
