import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.languages import LANGUAGES
from grader.report.highlight import highlight

PIECES = ["int", " ", "\n", '"', "'", "\\", "/*", "*/", "//", "<b>", "#", "f(", "9", "é", "&lt;"]


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=list(LANGUAGES))
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_the_text_is_kept_line_for_line(language, source):
    lines = [
        re.sub(r'<span class="\w">|</span>', "", str(one)) for one in highlight(source, language)
    ]
    assert "<" not in "".join(lines)
    assert list(map(html.unescape, lines)) == source.removesuffix("\n").split("\n")


def test_c_is_coloured_by_its_tokens():
    lines = highlight(
        '#include <stdio.h>\nint mint = f("if /*", 12); /* a\nint */ x1', LANGUAGES["c"]
    )
    assert [re.findall(r'class="(\w)">(.*?)</span>', html.unescape(str(one))) for one in lines] == [
        [("k", "#include"), ("s", "<stdio.h>")],
        [("k", "int"), ("f", "f"), ("s", '"if /*"'), ("n", "12"), ("c", "/* a")],
        [("c", "int */")],
    ]
