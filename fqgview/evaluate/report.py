"""Evaluates every method on the data in a folder, and sets the figures out as Markdown tables."""

from pathlib import Path

from fqgview.errors import FqgviewError
from fqgview.evaluate.data import BC3, read_data
from fqgview.evaluate.measure import measure
from fqgview.evaluate.measure_long import NO_CLUE_WORDS, NO_GRAPH, POINTS, measure_long_threads
from fqgview.evaluate.plot import line_charts
from fqgview.evaluate.tables import claims_table, result_tables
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
    sections: list[str] = []
    if len({thread.mailing_list for thread in data.long_threads}) > 1:
        counts.append(f"{len(data.long_threads)} long ones")
        long_results, f1 = measure_long_threads(data)
        sections += result_tables(long_results)
        sections.append("F1 over all long threads: " + ", ".join(f"{n} {v:.3f}" for n, v in f1.items()) + ".")
    else:
        long_results = {}
    sections += *result_tables(results), claims_table("Paired differences", results | long_results, CLAIMS)
    heading = f"Means over threads ({', '.join(counts)}), with 95% bootstrap intervals."
    scored = topic_references([*data.voted[BC3], *data.long_threads])
    return "\n\n".join([heading, *sections, report_topics(scored)])
