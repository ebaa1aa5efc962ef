"""Evaluates every method on BC3, and sets the figures out as Markdown tables."""

from pathlib import Path

from fqgview.errors import FqgviewError
from fqgview.evaluate.gold import read_gold
from fqgview.evaluate.measure import measure
from fqgview.evaluate.plot import line_charts
from fqgview.evaluate.tables import claims_table, result_tables
from fqgview.evaluate.topics.report import report_topics

# The table and column in which one method is said to beat another: the papers' claims, then ours.
CLAIMS = (
    ("F", "15%", "cws", "mead"),
    ("F", "40%", "mead", "cws"),
    ("Precision", "10%", "cws", "ripper"),
    ("Precision", "10%", "mead", "ripper"),
    ("F", "15%", "cws", "random graph"),
    ("F", "15%", "random graph", "random sentences"),
    ("F", "30%", "hybrid", "cws"),
    ("Weighted recall", "15%", "cws-plus", "cws"),
    ("F", "30%", "cws-plus", "cws"),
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
    sections += *result_tables(results), claims_table("Paired differences", results, CLAIMS)
    return "\n\n".join([*sections, report_topics(corpus)])
