"""Sets figures out as Markdown tables, each with its bootstrap interval."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

# Table, then row, then column, then a figure for each thread.
Results = dict[str, dict[str, dict[str, list[float]]]]
Figure = tuple[str, str, str, float]
# The table and column in which one method is said to beat another.
Claim = tuple[str, str, str, str]

RESAMPLES = 2_000
SEED = 0


def collect(figures: Iterable[Figure]) -> Results:
    results: Results = {}
    for table, row, column, value in figures:
        results.setdefault(table, {}).setdefault(row, {}).setdefault(column, []).append(value)
    return results


def result_tables(results: Results) -> Iterator[str]:
    for title, rows in results.items():
        heads = max(rows.values(), key=len)
        body = [[name, *(_cell(row[h]) if h in row else "" for h in heads)] for name, row in rows.items()]
        yield _table(title, ["", *heads], body)


def claims_table(title: str, results: Results, claims: Iterable[Claim]) -> str:
    """A claim holds if the interval of the paired difference lies above zero."""
    body = []
    for table, column, better, worse in claims:
        if table in results:
            differences = np.subtract(results[table][better][column], results[table][worse][column]).tolist()
            low, high = interval(differences)
            verdict = "holds" if low > 0 else "reversed" if high < 0 else "not shown"
            what = f"{table} at {column}" if column.endswith("%") else f"{table}: {column}"
            body.append([f"{better} beats {worse}", what, _cell(differences), verdict])
    return _table(title, ["Claim", "Measure", "Difference", "Verdict"], body)


def interval(per_thread: ArrayLike) -> tuple[float, float]:
    """The 95% bootstrap interval of the mean."""
    values = np.asarray(per_thread, float)
    means = np.random.RandomState(SEED).choice(values, (RESAMPLES, len(values))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    return low, high


def _cell(per_thread: Sequence[float]) -> str:
    low, high = interval(per_thread)
    return f"{np.mean(per_thread):.3f} [{low:.2f}, {high:.2f}]"


def _table(title: str, head: list[str], body: Iterable[list[str]]) -> str:
    rows = [head, *body]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    lines = ("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)
    return f"### {title}\n\n" + "\n".join(lines)
