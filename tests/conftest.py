import json
import os
import shutil
import sys

import polars as pl
import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

import voxpop
from voxpop.cli.analysing import SAMPLE
from voxpop.cli.app import main

os.environ["VOXPOP_CACHE_GB"] = "0"  # or a second run would repeat the first, whatever the code does
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def reviews():
    return pl.read_csv(SAMPLE)


@pytest.fixture(scope="session")
def result():
    return voxpop.analyze(SAMPLE)


@pytest.fixture(scope="module")
def browser():
    if not (path := next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)):
        pytest.skip("needs Chromium on the PATH, which .ci/run installs")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Runs `voxpop ...` in an empty folder, and returns its exit status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["voxpop", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capsys.readouterr()

    return run


@pytest.fixture
def jsonl(tmp_path):
    def write(rows, name="rows.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return tmp_path / name

    return write
