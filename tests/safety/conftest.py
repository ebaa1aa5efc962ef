import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def program():
    return str(Path(sys.executable).with_name("fqgview"))


@pytest.fixture
def traced(tmp_path_factory):
    """Runs a command, and returns those of the named system calls that it and its children made."""
    if not shutil.which("strace") or subprocess.run(["strace", "true"], capture_output=True).returncode:
        pytest.skip("needs strace")

    def run(calls, *command):
        log = tmp_path_factory.mktemp("strace") / "log"
        tracer = ["strace", "--follow-forks", "--seccomp-bpf", "-y", "-s4096", f"--trace={calls}", "-o", log]
        done = subprocess.run([*tracer, *command], capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return log.read_text().splitlines()

    return run
