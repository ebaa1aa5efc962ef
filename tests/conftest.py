import os

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test has its own index, user data and settings."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("FQGVIEW_HOME", str(folder))
    return folder
