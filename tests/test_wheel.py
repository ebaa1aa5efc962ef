import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent
CACHES = shutil.ignore_patterns("__pycache__")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy, because a build leaves files behind."""
    folder = tmp_path_factory.mktemp("source")
    for name in "fqgview", "resources", "docs":
        shutil.copytree(CHECKOUT / name, folder / name, ignore=CACHES)
    for name in "pyproject.toml", "README.md":
        shutil.copy(CHECKOUT / name, folder)
    return folder


@pytest.fixture(scope="module")
def installed(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-B", "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(folder)
    return folder


def files(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def test_the_wheel_holds_every_module_and_resource(source, installed):
    wanted = files(source / "fqgview") | {"resources" / path for path in files(source / "resources")}
    wanted |= {"manual" / path for path in files(source / "docs")}
    assert files(installed / "fqgview") == wanted


def test_the_wheel_works_outside_the_checkout(installed, tmp_path):
    program = (
        "import sys; from fqgview import cli, paths; demo = str(paths.resource('demo'));"
        "sys.argv[1:] = ['export', demo, '--format', 'jsonl']; sys.exit(cli.main())"
    )
    libraries = [str(installed), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]
    done = subprocess.run(
        [sys.executable, "-B", "-S", "-c", program],  # -S leaves out the editable install.
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(libraries)},
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    longest = max(map(json.loads, done.stdout.splitlines()), key=lambda line: len(line["messages"]))
    assert Path(longest["messages"][0]["sources"][0]).is_relative_to(installed)
    assert longest["topics"] and any(sentence["selected"] for sentence in longest["sentences"])
