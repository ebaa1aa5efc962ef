"""Evaluates every method on BC3, and sets the figures out as Markdown tables."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from fqgview.errors import FqgviewError
from fqgview.evaluate.gold import read_gold
from fqgview.evaluate.measure import COUNT_GIVEN, Results, measure
from fqgview.evaluate.metrics import interval
from fqgview.evaluate.plot import line_charts

# The table and column in which one method is said to beat another: the papers' claims, then ours.
CLAIMS = (
    ("F", "15%", "cws", "mead"),
    ("F", "40%", "mead", "cws"),
    ("Precision", "10%", "cws", "ripper"),
    ("Precision", "10%", "mead", "ripper"),
    ("F", "15%", "cws", "random graph"),
    ("F", "15%", "random graph", "random sentences"),
    ("F", "30%", "hybrid", "cws"),
    (COUNT_GIVEN, "1-to-1", "lda-fqg", "lda"),
    (COUNT_GIVEN, "loc3", "lda-fqg", "lda"),
    (COUNT_GIVEN, "1-to-1", "lcseg", "lda"),
    (COUNT_GIVEN, "loc3", "lcseg", "lda"),
    (COUNT_GIVEN, "1-to-1", "lcseg-fqg", "lcseg"),
    (COUNT_GIVEN, "1-to-1", "lcseg-fqg", "lda-fqg"),
    ("Weighted recall", "15%", "cws-plus", "cws"),
    ("F", "30%", "cws-plus", "cws"),
    (COUNT_GIVEN, "1-to-1", "pairwise", "lcseg"),
    (COUNT_GIVEN, "1-to-1", "pairwise", "lcseg-fqg"),
)


def evaluate(corpus: Path, plot: Path | None = None) -> str:
    threads = read_gold(corpus)
    results = measure(threads)
    if plot:
        try:
            plot.write_text(line_charts({name: results[name] for name in ("Weighted recall", "F")}), "utf-8")
        except OSError as error:
            raise FqgviewError(f"cannot write {plot}: {error.strerror}") from error
    sections = [f"Means over {len(threads)} threads, with 95% bootstrap intervals."]
    for title, rows in results.items():
        body = [[name, *map(_cell, columns.values())] for name, columns in rows.items()]
        sections.append(_table(title, ["", *next(iter(rows.values()))], body))
    sections.append(
        _table("Paired differences", ["Claim", "Measure", "Difference", "Verdict"], _claims(results))
    )
    if COUNT_GIVEN not in results:
        sections.append("Topics were not evaluated: that takes a topics.json with labels for two threads.")
    return "\n\n".join(sections) + "\n"


def _claims(results: Results) -> Iterator[list[str]]:
    for table, column, better, worse in CLAIMS:
        if table in results:
            differences = np.subtract(results[table][better][column], results[table][worse][column]).tolist()
            low, high = interval(differences)
            verdict = "holds" if low > 0 else "reversed" if high < 0 else "not shown"
            what = column if table == COUNT_GIVEN else f"{table} at {column}"
            yield [f"{better} beats {worse}", what, _cell(differences), verdict]


def _cell(per_thread: Sequence[float]) -> str:
    low, high = interval(per_thread)
    return f"{np.mean(per_thread):.3f} [{low:.2f}, {high:.2f}]"


def _table(title: str, head: list[str], body: Iterable[list[str]]) -> str:
    rows = [head, *body]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    lines = ("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)
    return f"### {title}\n\n" + "\n".join(lines)
