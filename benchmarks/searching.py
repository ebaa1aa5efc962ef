"""The first page of a search in r-devel.

fqgview's time is that of opening the index, searching and reading 50 rows, in a running process as in the
window. notmuch's is that of its command; the query that matches nothing shows how much of it is start-up.
"""

import os
import subprocess
import timeit
from functools import partial
from statistics import median

from measure import verdict
from workspace import notmuch

from fqgview.library.library import Library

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
}


def first_page(workspace):
    mail = workspace.maildir("r-devel")
    print("Search in r-devel (notmuch needs several minutes to index it, once)", flush=True)
    peer = notmuch(mail, workspace.work / "notmuch-r-devel")
    subprocess.run([*peer, "new", "--quiet"], check=True)
    with Library([mail]) as library:
        library.refresh(workers=os.cpu_count())

    def ours(query):
        """The space finishes the last word, which would otherwise be a prefix for fqgview alone."""
        with Library([mail]) as library:
            return library.rows(library.search(f"{query} ", limit=PAGE))

    def theirs(query):
        return subprocess.check_output([*peer, "search", f"--limit={PAGE}", query]).splitlines()

    ratios = []
    for query, spelling in QUERIES.items():
        searches = partial(ours, query), partial(theirs, spelling or query)
        rows = [len(search()) for search in searches]
        own, other = (median(timeit.repeat(s, number=1, repeat=3 * workspace.rounds)) for s in searches)
        ratios.append(own / other)
        print(f"  {query:<28}fqgview {own * 1e3:6.1f} ms, notmuch {other * 1e3:6.1f} ms; rows {rows}")
    verdict("median time, fqgview / notmuch", median(ratios), at_most=1)
    verdict("worst time, fqgview / notmuch", max(ratios), at_most=1)
