import json
import os

import pytest

from fqgview.cli import main

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test has its own index, user data and settings."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("FQGVIEW_HOME", str(folder))
    return folder


@pytest.fixture
def export(capfd):
    """Runs `fqgview export`, and gives its conversations. Standard error is left in `export.errors`."""

    def run(*arguments):
        status = main(["export", *map(str, arguments)])
        output, run.errors = capfd.readouterr()
        assert status == 0, run.errors
        return [json.loads(line) for line in output.split("\n") if line]

    return run
