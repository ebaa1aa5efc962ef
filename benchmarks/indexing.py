"""Building and refreshing an index, from the command line and so with start-up included."""

import subprocess
import sys
from pathlib import Path

from measure import megabytes, run, show, typical, verdict
from workspace import notmuch

FQGVIEW = Path(sys.executable).with_name("fqgview")


def fqgview_index(mail, home):
    return run([FQGVIEW, "index", mail], home, {"FQGVIEW_HOME": str(home)})


def mu_index(mail, home):
    subprocess.run(["mu", "init", "--quiet", f"--muhome={home}", f"--maildir={mail}"], check=True)
    return run(["mu", "index", "--quiet", f"--muhome={home}"], home)


def notmuch_index(mail, home):
    return run([*notmuch(mail, home), "new", "--quiet"], home)


def maildir(workspace):
    mail = workspace.maildir("r-package-devel")
    print(
        f"r-package-devel as a Maildir: {len(list(mail.glob('cur/*'))):,} messages, {megabytes(mail):.0f} MB"
    )
    rounds = []
    for _ in range(workspace.rounds):
        home = workspace.empty("index")
        rounds.append(
            (
                fqgview_index(mail, home),
                fqgview_index(mail, home),
                mu_index(mail, workspace.empty("mu")),
                notmuch_index(mail, workspace.empty("notmuch")),
            )
        )
    cold, again, mu, other = costs = [typical(runs) for runs in zip(*rounds, strict=True)]
    for name, cost in zip(
        ("fqgview index", "fqgview index, again", "mu index", "notmuch new"), costs, strict=True
    ):
        show(name, cost)
    verdict("time, mu / fqgview", mu.seconds / cold.seconds, at_least=4)
    verdict("time, notmuch / fqgview", other.seconds / cold.seconds, at_least=4)
    verdict("memory, fqgview / mu", cold.memory / mu.memory, at_most=1)
    verdict("disk, fqgview / mu", cold.disk / mu.disk, at_most=1)
    verdict("time, again / cold", again.seconds / cold.seconds, at_most=0.2)


def whole_archive(workspace):
    small, large = workspace.maildir("r-package-devel"), workspace.maildir("r-devel")
    print(f"r-devel: {len(list(large.glob('cur/*'))):,} entries, {megabytes(large):.0f} MB")
    inputs = {
        "r-package-devel, Maildir": small,
        "r-devel, Maildir": large,
        "r-devel, archives": workspace.data / "r-devel",
    }
    rounds = [
        [fqgview_index(mail, workspace.empty("index")) for mail in inputs.values()]
        for _ in range(workspace.rounds)
    ]
    base, *wholes = (typical(runs) for runs in zip(*rounds, strict=True))
    for name, cost in zip(inputs, (base, *wholes), strict=True):
        show(name, cost)
    for form, cost in zip(("Maildir", "archives"), wholes, strict=True):
        growth = cost.seconds / megabytes(large) / (base.seconds / megabytes(small))
        verdict(f"time per MB, {form} / first", growth, at_most=1.3)
        verdict(f"MB of memory, {form}", cost.memory, at_most=600)
