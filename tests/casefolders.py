"""The invented mailboxes in tests/cases."""

import os
import shutil
from pathlib import Path

FOLDER = Path(__file__).with_name("cases")
CASES = sorted(path.parent.name for path in FOLDER.glob("*/expected.json"))


def mail_of(name, destination):
    """A copy of the case's mail. Windows refuses the ":" in Maildir's file names, so it is kept as "%3A"."""
    mail = shutil.copytree(FOLDER / name / "mail", destination / "mail")
    for path in list(mail.rglob("*%3A*")):
        path.rename(path.with_name(path.name.replace("%3A", "!" if os.name == "nt" else ":")))
    return mail
