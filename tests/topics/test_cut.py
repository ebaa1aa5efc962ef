import numpy as np
import pytest

from fqgview.topics.cut import LANDMARKS, bisect, divisions, extend, landmarks


def test_the_cost_of_a_cut():
    weights = np.array([[0, 1, 3, 0], [1, 0, 0, 2], [3, 0, 0, 0], [0, 2, 0, 0]], float)
    split = bisect(weights, np.arange(4))
    assert (split.kept.tolist(), split.parted.tolist()) == ([0, 2], [1, 3])
    assert split.cost == pytest.approx(1 / 7 + 1 / 5, abs=1e-4)


def test_each_division_splits_one_group_of_the_one_before():
    weights = np.kron([[1, 0.3, 0.01], [0.3, 1, 0.01], [0.01, 0.01, 1]], np.ones((2, 2)))
    found = [groups.tolist() for _, groups in divisions(weights)]
    assert found[:3] == [[0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 1, 1], [0, 0, 2, 2, 1, 1]]
    assert [len(set(groups)) for groups in found] == [1, 2, 3, 4, 5, 6]


def test_items_beyond_the_landmarks_join_their_like():
    kind = np.random.RandomState(0).randint(3, size=2_500)
    marks = landmarks(len(kind))
    assert len(marks) == LANDMARKS
    groups = extend(lambda rows: 1.0 * (kind[rows, None] == kind[marks]), len(kind), marks, kind[marks])
    assert groups.tolist() == kind.tolist()
