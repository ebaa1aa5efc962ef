"""Fuzzes one parser with atheris (`pip install atheris`). Other options, such as -max_total_time=300, go to
libFuzzer. Name a saved finding to run it again."""

import argparse
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["fqgview"]):
    from seeds import INPUTS, PIECES
    from targets import TARGETS

    from fqgview.errors import UnreadableError


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--finding", type=Path)
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), "fqgview-fuzz"))
    args, options = parser.parse_known_args()

    os.environ["FQGVIEW_HOME"] = str(args.work / "home")
    corpus, dictionary = args.work / args.target, args.work / f"{args.target}.dict"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(INPUTS[args.target]):
        (corpus / f"seed-{number}").write_bytes(seed)
    pieces = (piece.encode().hex("x").replace("x", r"\x") for piece in PIECES[args.target].split("|"))
    dictionary.write_text("".join(f'"\\x{piece}"\n' for piece in pieces))

    def check(data):
        with suppress(UnreadableError):
            TARGETS[args.target](data)

    defaults = [f"-dict={dictionary}", "-timeout=10", f"-artifact_prefix={corpus}-"]
    atheris.Setup([sys.argv[0], *defaults, *options, str(args.finding or corpus)], check)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
