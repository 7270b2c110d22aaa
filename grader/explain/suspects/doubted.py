"""The lines of edits that make a test pass, but had too little proof to be offered as hints."""

from collections.abc import Iterator

from grader.explain.failed_run import without_harness
from grader.explain.suspects.inquiry import Inquiry, Sign


def doubted_edit_signs(inquiry: Inquiry) -> Iterator[Sign]:
    sites = inquiry.record.doubted.get(without_harness(inquiry.failed.game), {})
    for site, strength in sites.items():
        yield Sign("edit-passes", inquiry.outline[site], strength)
