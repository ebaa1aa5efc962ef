"""Indexed mail and its marks can be read when nothing can be written."""

import json
import subprocess
import sys

import pytest
from mailbuilder import mail, write
from springfair import FAIR

from fqgview import api
from fqgview.services import marking

resource = pytest.importorskip("resource")


def export_without_room(folder):
    return subprocess.run(
        [sys.executable, "-B", "-m", "fqgview", "export", folder, "--query", "is:starred"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
        capture_output=True,
        text=True,
        check=False,
    )


def test_indexed_mail_opens_and_new_mail_is_said_to_find_no_room(tmp_path):
    write(tmp_path, {f"{number}.eml": data for number, data in enumerate(FAIR)})
    with api.open_mail(tmp_path) as opened:
        marking.toggle_star((tmp_path,), [each.id for each in opened.conversations()])
    result = export_without_room(tmp_path)
    assert (result.returncode, result.stderr) == (0, "") and json.loads(result.stdout)[
        "subject"
    ] == "Spring fair"
    result = export_without_room(write(tmp_path, {"new.eml": mail("News.")}))
    assert result.returncode == 1 and "disk is full" in result.stderr
