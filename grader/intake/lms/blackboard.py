"""Blackboard: "Assignment File Download", with its receipts, and the Grade Center's export."""

import re
from collections import defaultdict

from grader.intake.attempts import Attempt, EntriesByTop, inside
from grader.intake.lms.lms import Lms
from grader.intake.times import parse_time
from grader.intake.tree import read_small
from grader.text import decode, to_utf8

_MAX_RECEIPT_BYTES = 1 << 20
_FILE = re.compile(
    r"(?P<start>.+_(?P<key>[^_]+))_attempt_(?P<stamp>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)


class Blackboard(Lms):
    roster_key = "username"
    identity = ("lastname", "firstname", "username", "studentid")
    required_headings = ("username",)
    grade_heading = (
        r"(?!(?:Weighted )?Total ?[\[|])"
        r"(?P<title>.+?)(?: \[Total Pts: (?:up to )?(?P<top>[\d.,]+)[^\]]*\])? ?\|\d+"
    )

    def attempts(self, tops: EntriesByTop, wanted_name: str | None) -> list[Attempt]:
        hand_ins: dict[tuple[str, str], list[re.Match[str]]] = defaultdict(list)
        for found in filter(None, map(_FILE.fullmatch, tops)):
            hand_ins[found["start"], found["stamp"]].append(found)
        attempts = []
        for (start, stamp), found_all in hand_ins.items():
            receipts = [tops.pop(found.string)[0] for found in found_all if not found["file"]]
            receipt = "".join(
                decode(to_utf8(read_small(one, _MAX_RECEIPT_BYTES))) for one in receipts
            )
            time = "{}-{}-{} {}:{}:{}".format(*stamp.split("-"))
            attempt = Attempt(found_all[0]["key"], time=parse_time(time))
            # Students write the receipt's middle, so only its first lines and its last list are read.
            head, files = "\n".join(receipt.split("\n")[:4]), receipt.rpartition("\nFiles:\n")[2]
            who = re.match(r"[^:\n]+: (.*) \((\S+)\)\n", head)
            if who and start.endswith(f"_{who[2]}"):
                attempt.name, attempt.key = who[1], who[2]
            if zone := re.search(r"\d:\d\d:\d\d (?:[AP]M |o'clock )?([A-Z]{3,5})$", head, re.M):
                attempt.zone_hint = zone[1]
            originals = {new: old for old, new in re.findall(r"\t.*?: (.+)\n\t.*?: (.+)", files)}
            for found in (found for found in found_all if found["file"]):
                original = originals.get(found.string) or found["file"]
                name = re.split(r"[/\\]", original)[-1].lstrip(".")
                attempt.entries += inside(tops.pop(found.string), name or found["file"])
            attempts.append(attempt)
        return attempts
