"""A student's work is found however it is packed and named, or else held for the instructor."""

import bz2
import gzip
import io
import lzma
import tarfile

import pytest
from lms import zipped
from support import write
from test_intake import MAIN, from_zip, intake

from grader.intake.archives import archive

ZIP = zipped({"lab/lab.c": MAIN})
RAR = b"Rar!\x1a\x07\x00junk"


def tarred(mode):
    tar, member = io.BytesIO(), tarfile.TarInfo("lab.c")
    member.size = len(MAIN)
    with tarfile.open(fileobj=tar, mode=mode) as packed:
        packed.addfile(member, io.BytesIO(MAIN.encode()))
    return tar.getvalue()


def gzipped_as(name):
    out = io.BytesIO()
    with gzip.GzipFile(name, "wb", fileobj=out) as packed:
        packed.write(MAIN.encode())
    return out.getvalue()


def work_of_one(tmp_path, files):
    own = {f"s1/{name}": data for name, data in files.items()}
    return from_zip(tmp_path, {**own, "s2/a.c": MAIN}).submissions[0]


OPENED = {
    **dict.fromkeys(("work", "work.c", "work.rar", "work.tar.gz", "work.zip.txt"), ZIP),
    **dict.fromkeys(("work.jar", "work.pdf", "work.zip (1)"), ZIP),
    **dict.fromkeys(("tar", "tar.gz", "tar.zip"), tarred("w:gz")),
    "plain-tar": tarred("w"),
    "lab.c.gz": gzip.compress(MAIN.encode()),
    "lab.c.bz2": bz2.compress(MAIN.encode()),
    "lab.c.xz": lzma.compress(MAIN.encode()),
    "renamed.gz": gzipped_as("lab.c"),
    "twice.gz": gzip.compress(ZIP),
}


@pytest.mark.parametrize("name", OPENED)
def test_an_archive_is_known_by_its_bytes(name, tmp_path):
    one = work_of_one(tmp_path, {name: OPENED[name]})
    assert (one.programs, one.problem, one.files[0].data) == (("lab.c",), "", MAIN.encode())


HELD = {
    "RAR with no suffix": {"work": RAR},
    "RAR named as a zip": {"work.zip": RAR},
    "RAR beside some source": {"work.rar": RAR, "given.c": MAIN},
    "7z in a zip": {"work": zipped({"a.7z": "x"})},
    "zstd": {"work.tar.zst": b"\x28\xb5\x2f\xfd"},
    "unknown": {"work.ace": b"\0\1\2"},
    "nameless": {"work.gz": gzip.compress(MAIN.encode())},
    "cut short": {"lab.c.gz": gzip.compress(MAIN.encode())[:-12]},
    "zip cut short": {"work": ZIP[:40]},
    "text": {"lab.c.txt": MAIN},
    "too large": {"lab.c.gz": gzip.compress(b" " * (2 << 20))},
}


@pytest.mark.parametrize("what", HELD)
def test_what_may_hold_the_program_is_held(what, tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "STUDENT_LIMITS", archive.ArchiveLimits(10, 1))
    assert work_of_one(tmp_path, HELD[what]).is_ambiguous


def test_data_and_libraries_stay_packed(tmp_path):
    words = gzip.compress(b"a b")
    files = {"lab.c": '// "words.gz"\n' + MAIN, "words.gz": words, "old.jar": ZIP}
    one = work_of_one(tmp_path, files)
    assert (one.programs, one.is_ambiguous) == (("lab.c",), False)
    assert [(file.name, file.data) for file in one.data] == [("words.gz", words)]


def test_the_file_that_the_spec_names_is_graded_beside_a_closed_archive(tmp_path):
    assert not work_of_one(tmp_path, {"mastermind.c": MAIN, "old.rar": RAR}).is_ambiguous


def test_a_class_and_its_loose_files_are_known_by_their_bytes(tmp_path):
    files = {"ada": ZIP, "bo.c.gz": OPENED["lab.c.gz"], "cy/a.c": MAIN, "notes": "Due today."}
    found = intake(write(tmp_path / "download", zipped(files)))
    assert [(one.id, one.programs, one.is_renamed) for one in found.submissions] == [
        ("ada", ("lab.c",), False),
        ("bo", ("bo.c",), True),
        ("cy", ("a.c",), False),
    ]
