"""Installs the example of docs/plugins.md, without the network, and uses it from the command line."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLES = [ROOT / "examples" / name for name in ("plugin", "exporter")]


def test_the_example_plugins_install_and_run(tmp_path):
    sources, site = (
        [shutil.copytree(example, tmp_path / example.name) for example in EXAMPLES],
        tmp_path / "site",
    )
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", *offline, "--target", site, *sources], check=True
    )
    note = {"from": "ann@example.org", "subject": "Hall", "text": "The hall is booked. Who has the key?"}
    (tmp_path / "club.notes").write_text(json.dumps(note) + "\nnonsense\n")

    def fqgview(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        command = [sys.executable, "-m", "fqgview", *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)

    assert {"questions", "messages", "notes", "outline"} <= set(re.findall(r"\w+", fqgview("plugins").stdout))
    methods = "--summarizer", "questions", "--segmenter", "messages"
    done = fqgview("export", tmp_path / "club.notes", "--format", "jsonl", *methods)
    found = [(s["text"], s["rank"], s["topic"]) for s in json.loads(done.stdout)["sentences"]]
    assert found == [("The hall is booked.", 2, "t0"), ("Who has the key?", 1, "t0")]
    assert "line 2: not a note" in done.stderr
    assert "stands in" not in done.stderr
    read = json.loads(fqgview("export", tmp_path / "club.notes", "--reader", "openers").stdout)
    assert (read["read_by"], [sentence["rank"] for sentence in read["sentences"]]) == ("openers", [1, 2])
    outline = fqgview("export", tmp_path / "club.notes", "--format", "outline", *methods).stdout
    assert outline.startswith("Hall\n  - Who has the key? [1]\n  [1] From: ann@example.org")


def test_the_docs_show_the_example_as_it_is():
    shown = re.findall(
        r"```(?:python|toml)\n(.*?)```", (ROOT / "docs" / "plugins.md").read_text("utf-8"), re.S
    )
    files = "".join(
        file.read_text("utf-8") for example in EXAMPLES for file in example.glob("*.*") if file.is_file()
    )
    assert shown
    assert all(block in files for block in shown)
