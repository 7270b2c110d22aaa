"""How long a marker waits for the marking page."""

import json
import re
import signal
import statistics
import subprocess
import time
import urllib.request
from pathlib import Path

from benchmarks.timing import GRADER

_STEPS = 40


def waits(out: Path) -> tuple[float, float]:
    """The median seconds for the next student, and for a save, while the reports are being rewritten."""
    command = [GRADER, "mark", str(out), "--as", "ann", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            server.stdout.readline()
            return _walk(server.stdout.readline().strip())
        finally:
            server.send_signal(signal.SIGINT)
            server.communicate()


def _walk(link: str) -> tuple[float, float]:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(path: str, times: list[float], body: object = None) -> dict[str, str]:
        started = time.perf_counter()
        data = json.dumps(body).encode() if body else None
        request = urllib.request.Request(link + path, data, {"Content-Type": "application/json"})
        with opener.open(request) as reply:
            page = json.load(reply)["html"]
        times.append(time.perf_counter() - started)
        return dict(re.findall(r'data-(student|seen)="(\w+)"', page))

    nexts, saves, shown = list[float](), list[float](), ask("student", [])
    for _ in range(_STEPS):
        change = {"do": "overall", "text": "Seen."}
        body = {"seen": shown["seen"], "is_alone": False, "change": change}
        ask(f"change?student={shown['student']}", saves, body)
        shown = ask(f"student?student={shown['student']}&go=next", nexts)
    return statistics.median(nexts), statistics.median(saves)
