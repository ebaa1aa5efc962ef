"""Runs fqgview beside mu, notmuch and sumy, and prints each ratio with its target.

The data folder holds r-package-devel/ and r-devel/, the R project's list archives as .txt.gz files, and
modern-list.tar.xz, a folder of today's HTML mail.
Needs Linux, mu and notmuch on PATH, and `pip install sumy`.
"""

import argparse
import compileall
import os
import tempfile
from pathlib import Path

import changes
import indexing
import scale
import searching
import threads
from workspace import Workspace

import fqgview

PARTS = {
    "index": indexing.plain_list,
    "modern": indexing.modern_list,
    "export": indexing.export,
    "changes": changes.one_delivery,
    "scale": scale.tenfold,
    "thread": threads.analysis,
    "search": searching.first_page,
    "questions": searching.questions,
    "attachments": searching.attachments,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", action="append", choices=PARTS, help="run only this part; may be repeated")
    parser.add_argument("--rounds", type=int, default=3, help="report the median of so many runs (3)")
    parser.add_argument(
        "--work",
        type=Path,
        default=Path(tempfile.gettempdir(), "fqgview-benchmarks"),
        help="keeps the Maildirs and notmuch's index of r-devel between runs",
    )
    parser.add_argument("--baseline", type=Path, metavar="PROGRAM", help="an earlier fqgview to compare with")
    args = parser.parse_args()
    workspace = Workspace(args.data.resolve(), args.work.resolve(), args.rounds, args.baseline)
    os.environ["FQGVIEW_HOME"] = str(workspace.empty("home"))
    compileall.compile_dir(Path(fqgview.__file__).parent, quiet=1)  # As installing does.
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, median of {args.rounds}")
    for part in args.part or PARTS:
        PARTS[part](workspace)


if __name__ == "__main__":
    main()
