"""One student's results, as course platforms want them. A grader error never goes out as a score."""

import json
import math
import os
from datetime import datetime, timezone

from grader.errors import InputError
from grader.report import wording
from grader.report.check_text import plain_item
from grader.report.junit import outcome
from grader.results.stored import GENERATOR, Results, only_student
from grader.text import visible

_GRADESCOPE_STATUS = {None: {"status": "passed"}, "failure": {"status": "failed"}, "skipped": {}}
_CLASSROOM50_VARIABLES = {
    "classroom": "CLASSROOM",
    "assignment": "ASSIGNMENT",
    "owner": "OWNER",
    "submission": "SUBMISSION_TAG",
    "commit": "COMMIT_URL",
    "release": "RELEASE_URL",
}


def render_gradescope(results: Results) -> str:
    student = only_student(results)
    tests = [
        {
            "name": item.title,
            "number": str(number),
            "score": item.score or 0,
            "max_score": 0 if item.extra else item.max_score,
            "output": "" if item.status == "pass" else plain_item(student, item),
            "output_format": "text",
        }
        | _GRADESCOPE_STATUS[outcome(item)]
        for number, item in enumerate(student.items, 1)
        if not item.awaits_marking
    ]
    unsettled = f"{student.problem} The score is 0 until you hand in just one program."
    said = [
        unsettled if student.score is None and not student.has_error else wording.headline(student),
        *(note.text for note in student.notes),
    ]
    # The top-level score wins over the tests' sum, which is how a gate gets its way.
    document = {
        "extra_data": {"generator": GENERATOR},
        "score": student.score or 0,
        "output": "\n\n".join(map(visible, said)),
        "output_format": "text",
        "tests": tests,
    }
    return json.dumps(document, indent=1)


def render_classroom50(results: Results) -> str:
    """Returns the result for Classroom 50.

    It takes whole numbers up to the maximum, so a score is rounded, but never up to full marks.
    """
    student, environment = only_student(results), os.environ
    known = {key: environment.get(name, "") for key, name in _CLASSROOM50_VARIABLES.items()}
    known["owner"] = known["owner"] or environment.get("USERNAME", "")
    if missing := [_CLASSROOM50_VARIABLES[key] for key, value in known.items() if not value]:
        raise InputError(f"--classroom50 needs what its runner sets: {', '.join(missing)}")

    def whole(score: float | None, top: float) -> dict[str, int]:
        most = math.floor(top + 0.5)
        nearest = min(math.floor((score or 0) + 0.5), most if (score or 0) >= top else most - 1)
        return {"score": max(nearest, 0), "max-score": most}

    tests = [
        {"generator": GENERATOR, "test-name": item.title, "passed": item.status == "pass"}
        | whole(item.score, item.max_score)
        for item in student.items
        # It knows only passed and failed, and a missed item that is not required is neither.
        if outcome(item) != "skipped"
    ]
    document = {
        "tests": tests,
        "schema": "classroom50/result/v1",
        **known,
        "assignment_type": environment.get("ASSIGNMENT_TYPE") or "individual",
        "review": environment.get("REVIEW_URL") or known["commit"],
        # Classroom 50's runner stamps the commit's time here.
        "datetime": datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"),
        **whole(student.score, student.max_score),
    }
    return json.dumps(document, indent=1)
