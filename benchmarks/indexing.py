"""Building and refreshing an index, from the command line and so with start-up included."""

import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

from measure import compare, megabytes, run, show, typical
from workspace import notmuch

FQGVIEW = Path(sys.executable).with_name("fqgview")


def fqgview(home, *arguments, program=FQGVIEW):
    return run([program, *arguments], home, {"FQGVIEW_HOME": str(home)})


def mu_index(mail, home):
    subprocess.run(["mu", "init", "--quiet", f"--muhome={home}", f"--maildir={mail}"], check=True)
    return run(["mu", "index", "--quiet", f"--muhome={home}"], home)


def notmuch_index(mail, home):
    return run([*notmuch(mail, home), "new", "--quiet"], home)


def medians(workspace, jobs):
    """The typical cost of each job. They take turns, so that a busy machine slows them alike."""
    rounds = [[job() for job in jobs.values()] for _ in range(workspace.rounds)]
    costs = dict(zip(jobs, map(typical, zip(*rounds, strict=True)), strict=True))
    for name, cost in costs.items():
        show(name, cost)
    return costs


def cold(workspace, mail, peers):
    print(f"{mail.name}: {len(list(mail.glob('cur/*'))):,} messages, {megabytes(mail):.0f} MB")
    jobs = {"fqgview": lambda: fqgview(workspace.empty("index"), "index", mail)}
    if workspace.baseline:
        jobs["baseline"] = lambda: fqgview(
            workspace.empty("index"), "index", mail, program=workspace.baseline
        )
    for name, index in peers.items():
        if shutil.which(name):
            jobs[name] = lambda name=name, index=index: index(mail, workspace.empty(name))
    return medians(workspace, jobs)


def plain_list(workspace):
    costs = cold(workspace, workspace.maildir("r-package-devel"), {"mu": mu_index, "notmuch": notmuch_index})
    ours = costs.pop("fqgview")
    for name, theirs in costs.items():
        compare(f"{name} / fqgview", theirs, ours, at_least=1 if name == "baseline" else 3)


def modern_list(workspace):
    costs = cold(workspace, workspace.modern_maildir(), {"mu": mu_index})
    compare("mu / fqgview", costs["mu"], costs["fqgview"], at_least=2)


def export(workspace):
    mail, programs = workspace.modern_maildir(), {"fqgview": FQGVIEW, "baseline": workspace.baseline}
    print("Export of the modern list, already indexed")
    jobs = {}
    for name, program in programs.items():
        if program:
            fqgview(home := workspace.empty(name), "index", mail, program=program)
            jobs[name] = partial(fqgview, home, "export", mail, program=program)
    costs = medians(workspace, jobs)
    if workspace.baseline:
        compare("fqgview / baseline", costs["fqgview"], costs["baseline"], at_most=1)
