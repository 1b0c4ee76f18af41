import json
import sys

import polars as pl
import pytest
from hypothesis import settings

import voxpop
from voxpop.cli.analysing import SAMPLE
from voxpop.cli.app import main

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def reviews():
    return pl.read_csv(SAMPLE)


@pytest.fixture(scope="session")
def result():
    return voxpop.analyze(SAMPLE)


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
