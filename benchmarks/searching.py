"""Search: the first page beside notmuch, questions against whole archives, and what attachments cost.

fqgview's time is that of opening the index, searching and reading 50 rows, in a running process as in the
window. notmuch's is that of its command; the query that matches nothing shows how much of it is start-up.
"""

import base64
import email
import json
import os
import random
import subprocess
import tarfile
import timeit
from functools import partial
from statistics import median

from indexing import fqgview, medians
from measure import compare, verdict
from workspace import notmuch

from fqgview.library.library import Library
from fqgview.library.model import Sort
from fqgview.library.search.inflections import inflections
from fqgview.services import searching

PAGE = 50
# Each query in fqgview's spelling, and in notmuch's where that differs.
QUERIES = {
    "zzzqqq": None,
    "the": None,
    "the*": None,
    "package": None,
    "segfault": None,
    "namespace export generic": None,
    '"lazy evaluation"': None,
    "subject:pipe": None,
    "from:ripley windows": None,
    "vignette after:2019-12-31": "vignette date:2020-01-01..",
    "C++": None,
}
FEW_HITS, MANY_HITS = "segfault", "the"
# notmuch does not rank, so this is no ratio to meet.
QUESTION = "why does loading the namespace fail on Windows?", "loading or namespace or fail or windows"


def first_page(workspace):
    mail = workspace.maildir("r-devel")
    print("Search in r-devel (notmuch needs several minutes to index it, once)", flush=True)
    peer = notmuch(mail, workspace.work / "notmuch-r-devel")
    subprocess.run([*peer, "new", "--quiet"], check=True)
    with Library([mail]) as library:
        library.refresh(workers=os.cpu_count())

    def ours(query):
        """The space finishes the last word, which would otherwise be a prefix for fqgview alone."""
        inflections.cache_clear()
        order = Sort.RELEVANCE if query.endswith("?") else Sort.DATE
        with Library([mail]) as library:
            return library.rows(library.search(f"{query} ", sort=order, limit=PAGE))

    def theirs(query):
        return subprocess.check_output([*peer, "search", f"--limit={PAGE}", query]).splitlines()

    def times(query, spelling):
        searches = partial(ours, query), partial(theirs, spelling or query)
        rows = [len(search()) for search in searches]
        rounds = [[timeit.timeit(s, number=1) for s in searches] for _ in range(5 * workspace.rounds)]
        own, other = map(median, zip(*rounds, strict=True))
        print(f"  {query[:27]:<28}fqgview {own * 1e3:6.1f} ms, notmuch {other * 1e3:6.1f} ms; rows {rows}")
        return own, other

    measured = {query: times(query, spelling) for query, spelling in QUERIES.items()}
    times(*QUESTION)
    ratios = [own / other for own, other in measured.values()]
    verdict("median time, fqgview / notmuch", median(ratios), at_most=0.5)
    verdict("worst time, fqgview / notmuch", max(ratios), at_most=1)
    verdict(
        f"time, '{MANY_HITS}' / '{FEW_HITS}'", measured[MANY_HITS][0] / measured[FEW_HITS][0], at_most=1.2
    )


def questions(workspace):
    """Each `ask` of the labelled threads, which is in other words than the thread's, is put as a question."""
    threads = _unpacked(workspace, "long-threads/mail.tar.xz")
    labels = list(map(json.loads, (workspace.data / "long-threads/labels.jsonl").read_text().splitlines()))
    # The archives of r-help and OpenBMC are not at hand, so their threads are put among a kindred list's.
    archives = {
        ("r-devel", "r-help"): [workspace.maildir("r-devel")],
        ("r-package-devel",): [workspace.maildir("r-package-devel")],
        ("usrp", "openbmc"): [workspace.modern_maildir()],
        ("enron",): [_unpacked(workspace, "enron.tar.xz"), _unpacked(workspace, "enron-more.tar.xz")],
    }
    ranks = []
    for lists, archive in archives.items():
        own = {threads / label["id"]: label for label in labels if label["id"].rpartition("-")[0] in lists}
        with Library([*archive, *own]) as library:
            library.refresh(workers=os.cpu_count())
            ranks += [_ranks(library, folder, label) for folder, label in own.items()]
            print(f"  {' and '.join(lists)}: {len(own)} threads among {library.counts()[1]:,}", flush=True)
    for name, found in {
        "each thread's first ask": [asks[0] for asks in ranks],
        "every ask": [rank for asks in ranks for rank in asks],
    }.items():
        print(f"Questions, {name}: {len(found)}")
        verdict("among the first five", sum(rank <= 5 for rank in found) / len(found), at_least=0.95)
        verdict("first", found.count(1) / len(found), at_least=0.75)


def attachments(workspace):
    """The same bytes are attached under a name whose text is searched, and under one whose text is not."""
    print("The first index of 3,000 messages, each with a file of 30 kB")
    content, jobs = base64.encodebytes(random.Random(0).randbytes(30_000)), {}
    for suffix in "pdf", "bin":
        folder = workspace.empty(f"with-{suffix}")
        for number in range(3_000):
            header = f"From: ada@example.org\nSubject: Report {number}\nMessage-ID: <{number}@example.org>\n"
            header += f"Content-Type: application/octet-stream; name=report.{suffix}\n"
            (folder / f"{number}.eml").write_bytes(
                f"{header}Content-Transfer-Encoding: base64\n\n".encode() + content
            )
        jobs[suffix] = lambda folder=folder: fqgview(workspace.empty("index"), "index", folder)
    costs = medians(workspace, jobs)
    compare(".pdf / .bin", costs["pdf"], costs["bin"], at_most=1.05)


def _ranks(library, folder, label):
    """For each ask, the place of the thread's conversation among the results, from 1."""
    ids = (email.message_from_bytes(file.read_bytes())["Message-ID"] for file in folder.glob("*.eml"))
    right = {library.find_message(id or "") for id in ids}
    gists = (point["gist"] for point in label["points"] if point["role"] == "ask")
    results = (searching.every_match(library, f"{gist}?", best=PAGE) for gist in gists)
    return [next((rank for rank, id in enumerate(found, 1) if id in right), PAGE + 1) for found in results]


def _unpacked(workspace, name):
    folder = workspace.empty(name.partition(".")[0])
    with tarfile.open(workspace.data / name) as archive:
        archive.extractall(folder, filter="data")
    return folder
