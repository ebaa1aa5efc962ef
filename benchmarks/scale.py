"""Indexing and searching 500,000 messages, against 50,000. It runs once, and needs 6 GB of disk."""

import os
import time
from statistics import median

from indexing import fqgview
from measure import compare, show, verdict
from searching import PAGE, QUERIES

from fqgview.library.library import Library

MESSAGES, COPIES = 50_000, 10


def tenfold(workspace):
    print(f"{MESSAGES:,} messages of r-devel as a Maildir, and {COPIES} altered copies of them")
    mails = [workspace.altered_copies(MESSAGES, copies) for copies in (1, COPIES)]
    homes = [workspace.empty(name) for name in ("small", "large")]
    small, large = map(_index, homes, mails)
    show("small", small)
    show("large", large)
    each = large._replace(seconds=large.seconds / COPIES, cpu=large.cpu / COPIES)
    compare("a message, large / small", each, small, at_most=1.3)
    verdict("MB of memory", large.memory, at_most=1000)
    searches(homes, mails)


def _index(home, mail):
    """It runs only once, so the mail is read into the page cache first."""
    for file in mail.glob("cur/*"):
        file.read_bytes()
    return fqgview(home, "index", mail)


def searches(homes, mails):
    ratios = []
    for query in QUERIES:
        rounds = [list(map(_search, homes, mails, [query] * 2)) for _ in range(7)]
        small, large = map(median, zip(*rounds, strict=True))
        print(f"  {query:<28}{small * 1e3:6.1f} ms and {large * 1e3:6.1f} ms of CPU time")
        ratios.append(large / small)
    verdict("median search, large / small", median(ratios), at_most=2)


def _search(home, mail, query):
    os.environ["FQGVIEW_HOME"], start = str(home), time.process_time()
    with Library([mail]) as library:
        library.rows(library.search(f"{query} ", limit=PAGE))
    return time.process_time() - start
