"""Graph, summary and topics of a long thread. Each run has a new process, with its imports done."""

import multiprocessing
import os
import re
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

from measure import verdict
from workspace import archived_messages

from fqgview import paths
from fqgview.analysis.analyse import analyse
from fqgview.graph.build import build_graph
from fqgview.mail.decode.mime import decode
from fqgview.mail.stores.mbox import MboxSource
from fqgview.text.sentences import sentence_ranges
from fqgview.text.words import words

SUBJECT = "New pipe operator"
COPIES = 10
LONG_WORD = re.compile(r"\b(?!wrote|writes|mailto|https|alternative|version|deleted|mailing)[a-z]{5,}\b")


def analysis(workspace):
    archive = workspace.data / "r-devel" / "2020-December.txt.gz"
    if workspace.baseline:
        against_baseline(workspace, archive)
    month = map(decode, archived_messages(archive))
    thread = [message for message in month if message.subject.endswith(SUBJECT)]
    longer = [variant(message, copy, thread[0]) for copy in range(COPIES) for message in thread]
    print(f'"{SUBJECT}", and {COPIES} variants of it as one thread')
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:

        def timed(name, job, argument):
            runs = [pool.apply(job, (argument,)) for _ in range(workspace.rounds)]
            seconds, sentences = median(run[0] for run in runs), runs[0][1]
            print(f"  {name:<34}{seconds:7.2f} s {len(sentences):6,} sentences", flush=True)
            return seconds, sentences

        own, sentences = timed(f"fqgview, {len(thread)} messages", time_fqgview, thread)
        tenfold, _ = timed(f"fqgview, {len(longer)} messages", time_fqgview, longer)
        peer, _ = timed("sumy LexRank, unquoted text", time_lexrank, unquoted_sentences(thread))
        helped, _ = timed("sumy LexRank, fqgview's prose", time_lexrank, sentences)
    verdict("time, LexRank / fqgview", peer / own, at_least=10)
    print(f"  {'the same, on the prose alone':<34}{helped / own:7.2f}")
    verdict(f"time, {COPIES} variants / one", tenfold / own, at_most=15)


def against_baseline(workspace, archive):
    """The baseline's Python is taken to lie beside its program, as it does in a virtual environment."""
    pythons = {"fqgview": sys.executable, "baseline": workspace.baseline.with_name("python")}
    homes = {name: os.environ | {"FQGVIEW_HOME": str(workspace.empty(name))} for name in pythons}
    script, runs = Path(__file__).with_name("analysis_time.py"), {name: [] for name in pythons}
    for _ in range(3 * workspace.rounds):
        for name, python in pythons.items():
            runs[name].append(float(subprocess.check_output([python, script, archive], env=homes[name])))
    ours, theirs = map(median, runs.values())
    print(f'"{SUBJECT}" takes {ours:.2f} s of CPU time, and {theirs:.2f} s in the baseline')
    verdict("time, fqgview / baseline", ours / theirs, at_most=1.1)


def unquoted_sentences(messages):
    """Of the lines with no ">": what can be had without a graph."""
    texts = (re.sub(r"(?m)^\s*>.*", "", message.body) for message in messages)
    parts = (" ".join(part.split()) for text in texts for part in re.split(r"\n\s*\n", text))
    return [part[start:end] for part in parts for start, end in sentence_ranges(part, "en")]


def variant(message, copy, root):
    """The message some years on, with other words and ids, so that nothing merges with the original."""
    if not copy:
        return message
    year = message.date.year + copy
    body = LONG_WORD.sub(rf"{'bcdfghjklm'[copy]}a\g<0>", message.body)
    return replace(
        message,
        body=re.sub(rf"\b{message.date.year}\b", str(year), body),
        date=message.date.replace(year=year),
        message_id=f"{copy}.{message.message_id}",
        references=(root.message_id, *(f"{copy}.{reference}" for reference in message.references)),
    )


def analysed(messages):
    return analyse(build_graph([replace(message, key=f"{n:06}") for n, message in enumerate(messages)]))


def time_fqgview(messages):
    analysed([decode(mail.data) for mail in MboxSource().read(paths.resource("demo", "Sent.mbox"))])
    start = time.perf_counter()
    graph = analysed(messages).graph
    return time.perf_counter() - start, [s.text for s in graph.sentences if s.kind == "prose"]


class WordSplitter:
    """In place of sumy's tokenizer, which needs a download."""

    to_words = staticmethod(words)


def time_lexrank(sentences):
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.nlp.stemmers import Stemmer
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.utils import get_stop_words

    summarizer = LexRankSummarizer(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    document = ObjectDocumentModel([Paragraph([Sentence(text, WordSplitter) for text in sentences])])
    start = time.perf_counter()
    summarizer(document, len(sentences) * 15 // 100)
    return time.perf_counter() - start, sentences
