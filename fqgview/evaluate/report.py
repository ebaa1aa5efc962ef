"""Evaluates every method on the data in a folder, and sets the figures out as Markdown tables."""

from contextlib import suppress
from pathlib import Path

from fqgview.errors import FqgviewError
from fqgview.evaluate.data import BC3, read_data
from fqgview.evaluate.measure import measure
from fqgview.evaluate.measure_long import NO_CLUE_WORDS, NO_GRAPH, measure_long_threads
from fqgview.evaluate.measure_reader import POINTS, MissingTestPartError, report_test_part
from fqgview.evaluate.plot import line_charts
from fqgview.evaluate.tables import Results, claims_table, result_tables
from fqgview.evaluate.topics.reference import topic_references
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
    (POINTS, "200 words", "cws-plus", "cws"),
    (POINTS, "200 words", "cws-plus", NO_CLUE_WORDS),
    (POINTS, "200 words", "cws-plus", NO_GRAPH),
)


def evaluate(corpus: Path, plot: Path | None = None) -> str:
    data = read_data(corpus)
    results = measure(data.voted)
    if plot:
        try:
            plot.write_text(line_charts({name: results[name] for name in ("Weighted recall", "F")}), "utf-8")
        except OSError as error:
            raise FqgviewError(f"cannot write {plot}: {error.strerror}") from error
    counts = [f"{len(threads)} of {name}" for name, threads in data.voted.items()]
    sections = ["Figures are means, with 95% bootstrap intervals."]
    with suppress(MissingTestPartError):
        sections += "## The test part", report_test_part(corpus)
    labelled, long_results = data.long_threads + data.extra_threads, Results()
    if len({thread.mailing_list for thread in labelled}) > 1:
        long_results = measure_long_threads(data)
        heading = f"## Lists left out in turn\n\n{len(labelled)} model-labelled threads."
        sections += heading, *result_tables(long_results)
    sections += f"## People's summaries\n\nThreads: {', '.join(counts)}.", *result_tables(results)
    sections.append(claims_table("Paired differences", results | long_results, CLAIMS))
    scored = topic_references([*data.voted[BC3], *labelled])
    return "\n\n".join([*sections, "## Topics, cross-validated", report_topics(scored)])
