"""Copies of a spec to send elsewhere: to students, and to Gradescope."""

import dataclasses
import importlib.metadata
import io
import zipfile
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from grader.batch.code_copy import code_files, name_in_copy, prove_copy, refuse_withheld, rehearse
from grader.batch.public_parts import public_meanings, public_wording, with_public_suite_files
from grader.checks.calls.plan import key_of
from grader.checks.model.check import Modelled
from grader.checks.referee.check import Refereed
from grader.checks.table import checks_for
from grader.files import SIGNATURE
from grader.languages import languages_of
from grader.spec.assignment import PACKAGE, Assignment
from grader.spec.model import Recorded, Spec
from grader.spec.tests import FileFrom, Files
from grader.spec.write import to_yaml

_SCRIPTS = Path(__file__).parent / "gradescope"


def students_copy(assignment: Assignment, recorded: Recorded) -> dict[str, bytes]:
    """Written afresh from the parsed spec, since a comment could give a hidden test away.

    The `recorded` games go in as scripted ones, because the reference stays behind.
    """
    assignment = with_public_suite_files(assignment)
    spec = replace(assignment.spec, games=(*assignment.spec.games, *recorded.games), generate=())
    calls = tuple(call for call in spec.calls if not call.hidden)
    shown = replace(
        spec,
        games=tuple(game for game in spec.games if not game.hidden),
        calls=calls,
        suites=tuple(one for one in spec.suites if not (one.hidden or one.own_tests)),
        other_wording=public_wording(assignment, spec.games),
        meanings=public_meanings(assignment, spec.games),
        reference=None,
        generated_in_advance=spec.generated_in_advance or bool(recorded.games),
    )
    coded = (one for one in checks_for(assignment) if isinstance(one, Modelled | Refereed))
    decided = {
        *(item for check in coded for item in check.decides()),
        *(one.item for one in shown.tests),
    }
    withheld = dict.fromkeys(one.item for one in spec.tests if one.item and one.item not in decided)
    is_library = shown.needs_main and not assignment.spec.needs_main
    shown = replace(
        shown, withheld=(*spec.withheld, *withheld), is_library=spec.is_library or is_library
    )
    keys = set(map(key_of, calls))
    answers = tuple(one for one in recorded.calls if one.call in keys)
    errors = rehearse(assignment)
    refuse_withheld(assignment, shown)
    files = portable(dataclasses.replace(assignment, recorded_calls=answers), shown)
    prove_copy(assignment, files, errors)
    return files


def portable(assignment: Assignment, spec: Spec) -> dict[str, bytes]:
    """`spec` and the files that it needs, and nothing else from its folder."""
    files = code_files(assignment)

    def carry(name: str | None) -> str | None:
        """A file from outside the spec's folder moves into it."""
        if name not in assignment.files:
            return None
        inside = Path(
            *(part for part in Path(str(name)).parts if part not in ("..", "/"))
        ).as_posix()
        files[inside] = assignment.files[str(name)]
        return inside

    def carry_all(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(filter(None, map(carry, names)))

    def carry_given(given: Files) -> Files:
        return {
            k: v if isinstance(v, str) else FileFrom(path=str(carry(v.path)))
            for k, v in given.items()
        }

    games = (*spec.games, *(assignment.recorded if spec.generate else ()))
    generators = spec.generate if assignment.has_reference else ()
    # Its text also seeds the generated values that students do not have.
    is_needed = (
        generators
        or any(one.needs_reference or one.given for one in spec.calls)
        or any(one.own_tests for one in spec.suites)
    )
    spec = replace(
        spec,
        style=carry(spec.style),
        model=spec.model and name_in_copy(assignment, spec.model),
        referee=spec.referee and name_in_copy(assignment, spec.referee),
        reference=carry(spec.reference) if is_needed else None,
        generate=tuple(replace(one, files=carry_given(one.files)) for one in generators),
        recorded=None,
        recorded_calls=assignment.recorded_calls,
        generated_in_advance=spec.generated_in_advance or bool(assignment.recorded),
        samples=None,
        build=replace(
            spec.build, provided=carry_all(spec.build.provided), jars=carry_all(spec.build.jars)
        ),
        games=tuple(
            replace(
                g,
                input_file=carry(g.input_file),
                output_file=carry(g.output_file),
                files=carry_given(g.files),
                expect_files=carry_given(g.expect_files),
            )
            for g in games
        ),
        calls=tuple(replace(one, files=carry_given(one.files)) for one in spec.calls),
        suites=tuple(
            replace(one, files=carry_all(one.files), wrong=carry_all(one.wrong))
            for one in spec.suites
        ),
    )
    return {"spec.yaml": to_yaml(spec).encode(), **files}


def gradescope_zip(assignment: Assignment) -> bytes:
    """It carries this very grader, so the marks there are the marks here."""
    needs = [
        need for need in importlib.metadata.requires(SIGNATURE) or () if "extra ==" not in need
    ]
    files = {
        f"{SIGNATURE}-requirements.txt": "\n".join(
            [*needs, *assignment.spec.build.packages]
        ).encode()
    }
    runners = {suite.runner for suite in assignment.spec.suites}
    packages = (
        name
        for language in languages_of(assignment.spec)
        for name in (
            *language.packages,
            *language.packages_for(runners),
        )
    )
    files["packages.txt"] = " ".join(packages).encode()
    files |= {script.name: script.read_bytes() for script in sorted(_SCRIPTS.iterdir())}
    errors = rehearse(assignment)
    copy = portable(assignment, assignment.spec)
    prove_copy(assignment, copy, errors)
    files |= {f"spec/{name}": data for name, data in copy.items()}
    for path in sorted(PACKAGE.rglob("*")):
        if path.is_file() and path.suffix != ".pyc":
            files[f"grader/{path.relative_to(PACKAGE)}"] = path.read_bytes()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
