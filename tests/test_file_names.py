"""Git for Windows cannot check out a repository that holds a name which Windows refuses."""

import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
REFUSED = re.compile(
    r'[<>:"\\|?*\x00-\x1f]|[. ](/|$)|(^|/)(con|prn|aux|nul|com\d|lpt\d)([./]|$)', re.IGNORECASE
)


@pytest.mark.parametrize("path", ["cur/1.host:2,S", "a/aux.py", "NUL", "notes./a", "what?.eml", "a "])
def test_the_pattern_knows_what_windows_refuses(path):
    assert REFUSED.search(path)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a clone")
def test_windows_accepts_every_tracked_file():
    listing = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, capture_output=True, check=True).stdout
    paths = listing.decode().split("\0")[:-1]
    assert "pyproject.toml" in paths
    assert [path for path in paths if REFUSED.search(path)] == []
    assert [path for path, count in Counter(map(str.lower, paths)).items() if count > 1] == []
