import errno
import os
import subprocess
import sys

import pytest

from taxalm.errors import TaxalmError
from taxalm.files import atomic, read_json, write_json
from tests.conftest import ROOT


def fill_the_disk(path, as_folder):
    with atomic(path) as draft:
        if as_folder:
            draft.mkdir()
        (draft / "part" if as_folder else draft).write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("as_folder", [False, True])
def test_a_full_disk_names_the_output_and_keeps_the_old_one(tmp_path, as_folder):
    old = tmp_path / "out" / "old.json" if as_folder else tmp_path / "out"
    write_json(old, "whole")
    with pytest.raises(OSError, match=r"No space left.*out"):
        fill_the_disk(tmp_path / "out", as_folder)
    assert read_json(old) == "whole"
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_a_folder_is_replaced_whole(tmp_path):
    write_json(tmp_path / "out" / "old.json", 1)
    with atomic(tmp_path / "out") as draft:
        write_json(draft / "new.json", 2)
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["new.json"]


WRITER = """
import sys
from pathlib import Path
from taxalm.files import atomic

with atomic(Path(sys.argv[1])) as draft:
    draft.write_text("whole")
    print(flush=True)
    input()
"""


def test_a_killed_runs_draft_is_removed_and_a_live_runs_is_not(tmp_path):
    def start(name):
        command = [sys.executable, "-c", WRITER, tmp_path / name]
        run = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=ROOT)
        run.stdout.readline()
        return run

    with start("live") as live, start("killed") as killed:
        killed.kill()
        killed.wait()
        assert len(list(tmp_path.glob(".partial-*"))) == 2
        write_json(tmp_path / "next", 1)
        assert len(list(tmp_path.glob(".partial-*"))) == 1
        live.communicate(b"\n")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["live", "next"]


def test_a_draft_without_a_lock_goes_when_it_is_old_and_returns_what_it_moved_aside(tmp_path):
    for name in (".partial-old/old/model", ".partial-recent"):
        (tmp_path / name).mkdir(parents=True)
    os.utime(tmp_path / ".partial-old", (0, 0))
    write_json(tmp_path / "next", 1)
    assert sorted(path.name for path in tmp_path.iterdir()) == [".partial-recent", "model", "next"]


def test_a_file_never_replaces_a_folder(tmp_path):
    write_json(tmp_path / "out" / "kept.json", 1)
    with pytest.raises(TaxalmError, match="existing folder"):
        write_json(tmp_path / "out", 2)
    assert read_json(tmp_path / "out" / "kept.json") == 1


def test_a_cut_off_or_missing_file_is_named(tmp_path):
    (tmp_path / "cut.json").write_text('{"a": ')
    with pytest.raises(TaxalmError, match=r"cut\.json is cut off"):
        read_json(tmp_path / "cut.json")
    with pytest.raises(TaxalmError, match=r"absent\.json does not exist"):
        read_json(tmp_path / "absent.json")
