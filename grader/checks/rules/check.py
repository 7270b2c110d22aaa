"""An item's `rules` on the source code."""

import functools
from collections.abc import Collection

from grader.checks.rules.header import check_header
from grader.checks.rules.syntax_rules import Undecided, check_rules
from grader.judge.check import BuiltSubmission, Check
from grader.judge.engine_verdict import EngineVerdict
from grader.judge.fault_loop import record
from grader.languages import languages_of
from grader.spec.document import Problems
from grader.spec.model import Rules, needs_parsing


class SourceRules(Check):
    def problems(self) -> Problems:
        unparsed = [one for one in languages_of(self.spec) if one.grammar is None]
        for index, item in enumerate(self.spec.rubric):
            if unparsed and item.rules and needs_parsing(item.rules):
                yield (
                    ("rubric", index, "rules"),
                    f'with "language: {unparsed[0].name}", the only rule is "header"',
                )

    def decides(self) -> Collection[str]:
        ruled = (item for item in self.spec.rubric if item.rules not in (None, Rules()))
        return [check for item in ruled for check in item.checks]

    def inspect(self, work: BuiltSubmission, verdict: EngineVerdict) -> None:
        if (build := work.build) is None:
            return
        facts, name = functools.cache(build.facts), work.submission.programs[0]
        for item in self.spec.rubric:
            if item.rules is None or (needs_parsing(item.rules) and not work.is_built):
                continue
            outcomes = list(check_rules(item.rules, facts())) if needs_parsing(item.rules) else []
            if item.rules.header:
                outcomes += check_header(
                    item.rules.header, build.sources.files[name], name, build.language
                )
            verdict.passed(item.id)
            for found in outcomes:
                if isinstance(found, Undecided):
                    file = build.shown_names.get(found.where.file, found.where.file)
                    verdict.cannot_tell(item.id, f"{file}, line {found.where.line}: {found.why}")
                else:
                    file = build.shown_names.get(found.file, found.file)
                    record(verdict, found._replace(check=item.id, file=file))
