"""What takes long to make is made once, however many ask for it together."""

import fcntl
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.run import prebuilt as module
from grader.run.prebuilt import prebuilt


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path))


def test_the_second_to_ask_waits_for_the_first(tmp_path, monkeypatch):
    made, both_have_asked, flock = [], threading.Event(), fcntl.flock

    def noting_a_refusal(*arguments):
        try:
            flock(*arguments)
        except BlockingIOError:
            both_have_asked.set()
            raise

    def make(folder):
        made.append(folder)
        assert both_have_asked.wait(20)

    monkeypatch.setattr(fcntl, "flock", noting_a_refusal)
    with ThreadPoolExecutor() as pool:
        folders = set(pool.map(lambda _: prebuilt("a", (), (), make), range(2)))
    assert len(made) == 1 and folders == set(tmp_path.iterdir())


@pytest.mark.parametrize("error", [BlockingIOError, OSError])
def test_a_lock_that_cannot_be_had_stops_nothing(error, monkeypatch):
    def refuse(lock, operation):
        if operation != fcntl.LOCK_UN:
            raise error

    monkeypatch.setattr(fcntl, "flock", refuse)
    monkeypatch.setattr(module, "_MAX_WAIT_SECONDS", 0)
    assert (prebuilt("a", (), (), lambda folder: (folder / "b").touch()) / "b").exists()
