"""Stepping through a failing test: what is stored, and the page that shows it."""

import json
import re

import pytest
from courses import marking
from marking_page import press, visit
from msgspec.structs import replace
from pages import barriers, only_in_chromium
from support import cli, explained, failure, write

from grader.errors import InputError
from grader.report.html import environment, render_student_page
from grader.report.mistakes import things_to_fix
from grader.results.findings import Comparison, Failure
from grader.results.stored import read_results
from grader.results.walkthrough import MAX_JSON_BYTES, MAX_PACKED_BYTES

SPEC = """\
format: 1
name: sum
languages: [c, python]
limits: {cpu_seconds: 0.5}
rubric: [{id: two, points: 1}, {id: style, check: manual, points: 1}]
games:
  - {name: two, item: two, transcript: "a? <<4>>\\nb? <<5>>\\nSum: 9\\n"}
"""
HOSTILE = "</script><!--<img src=x>`x`"
PYTHON = f"""\
def add(items):
    total = 0
    for one in items:
        if one > 4:
            total += one
    return total
odd = "{HOSTILE}\\x1b"
pair = [int(input("a? ")), 0]
pair[1] = int(input("b? "))
print("Sum:", add(pair))
"""
IN_C = """\
#include <stdio.h>
int main(void) {
    int a[50], never;
    printf("a? ");
    scanf("%d", &a[0]);
    printf("b? ");
    scanf("%d", &a[1]);
    printf("Sum: %d\\n", a[0] / (a[1] - 5));
}
"""
LONG = """\
import random
a = int(input("a? "))
noise = [0] * 90
for i in range(900):
    noise[i % 90] = random.random()
    if i == 450:
        a = 0
print("Sum:", a + int(input("b? ")))
"""
ENDLESS = 'n = int(input("a? "))\nwhile n:\n    n += 1\n'
CELLS = ['a = int(input("a? "))', 'b = int(input("b? "))\nprint("Sum:", a * b)']
NOTEBOOK = {
    "nbformat": 4,
    "metadata": {},
    "nbformat_minor": 4,
    "cells": [{"cell_type": "code", "source": one, "metadata": {}, "outputs": []} for one in CELLS],
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    root = tmp_path_factory.mktemp("steps")
    write(root / "spec/spec.yaml", SPEC)
    programs = {"py/a.py": PYTHON, "c/a.c": IN_C, "long/a.py": LONG, "endless/a.py": ENDLESS}
    for name, text in {**programs, "cells/a.ipynb": json.dumps(NOTEBOOK)}.items():
        write(root / "class" / name, text)
    done = cli("grade", "spec", "class", "--out", "out", "--no-hints", cwd=root)
    assert done.returncode == 0, done.stderr
    return root / "out"


def student(out, name):
    return next(one for one in read_results(out).students if one.id == name)


def opened(page, out, name):
    page.on("pageerror", lambda error: pytest.fail(str(error)))
    page.goto((out / f"students/{name}.html").as_uri())
    return page.locator(".stepper")


def state(page):
    """The current line, the values that are marked, and the output."""
    line = page.get_attribute(".stepper [aria-current]", "data-line")
    marked = page.locator(".variables mark").all_text_contents()
    return int(line), marked, page.text_content(".stepper .output")


def test_a_run_is_walked_from_the_keyboard(page, out):
    stepper = opened(page, out, "py")
    stepper.get_by_role("button", name="Next").focus()
    seen = []
    for _ in range(int(page.get_attribute(".stepper input", "max")) + 1):
        seen.append((*state(page), page.text_content(".told")))
        page.keyboard.press("ArrowRight")
    typed = "a? 4\nb? 5\n"
    assert [one[:3] for one in seen if one[1] and one[0] != 7] == [
        (8, ["4", "0"], "a? 4\n"),
        (9, ["5"], typed),
        (10, ["4", "5"], typed),
        (2, ["0"], typed),
        (3, ["4"], typed),
        (3, ["5"], typed),
        (5, ["5"], typed),
    ]
    told = " ".join(one[3] for one in seen)
    for words in ("pair[1] is now 5 (was 0)", "is false.", "add returns 5.", f"{HOSTILE}\\x1b"):
        assert words in told
    assert page.locator("img").count() == 0
    page.keyboard.press("Home")
    assert page.get_attribute(".stepper input", "aria-valuetext") == f"Step 1 of {len(seen)}"
    page.keyboard.press("End")
    assert state(page) == (10, [], f"{typed}Sum: 5\n") and page.text_content(".output mark") == "5"
    assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
    history = failure(student(out, "py"), "two").history
    for place, row in zip(history, page.locator(".history li").all(), strict=True):
        row.get_by_role("button").click()
        assert state(page)[0] == place.line
    assert len(history) > 1 and state(page)[2].endswith("Sum: 5\n")


def test_a_crash_is_stepped_through_on_a_phone(page, out):
    page.set_viewport_size({"width": 360, "height": 640})
    stepper = opened(page, out, "c")
    lead = page.locator(".lead").bounding_box()
    assert lead["y"] + lead["height"] < 640 and "line 8" in page.inner_text(".lead")
    stepper.get_by_role("button", name="Where it goes wrong").click()
    assert state(page) == (8, [], "a? 4\nb? 5\n")
    rows = [" ".join(one.split()) for one in page.locator(".variable").all_inner_texts()]
    assert rows == ["a 0 4 1 5 2 not set 3 not set …", "never not set"]
    assert page.locator(".stage").bounding_box()["height"] <= 640
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert all(one.bounding_box()["height"] >= 44 for one in page.get_by_role("button").all())


def test_a_long_run_is_bounded_and_says_what_is_left_out(page, out):
    found = failure(student(out, "long"), "two")
    steps = found.walkthrough.unpack()
    assert len(found.walkthrough.packed) <= MAX_PACKED_BYTES
    assert len(steps.as_json()) <= MAX_JSON_BYTES and steps.total > 2700
    assert 7 in {one.line for one in found.history}
    assert {one.step for one in found.history} <= {one.step for one in steps.moments}
    assert f"only {len(steps.moments)} are kept" in opened(page, out, "long").inner_text()
    assert "recorded only up to step" in opened(page, out, "endless").inner_text()
    assert "cell 1, line 1" in opened(page, out, "cells").locator(".told").inner_text()


@only_in_chromium
def test_the_page_reads_in_print_and_without_scripts(page, out, tmp_path):
    text = (out / "students/py.html").read_text()
    stripped = write(tmp_path / "a.html", re.sub(r"(?s)<script.*?</script>", "", text))
    for path, media in (stripped, "screen"), (out / "students/py.html", "print"):
        page.emulate_media(media=media)
        page.goto(path.as_uri())
        assert "total += one" in page.inner_text(".history")
        assert page.locator(".stepper:visible, button:visible").count() == 0


def test_axe_finds_no_barrier(page, out):
    page.emulate_media(color_scheme="dark")
    opened(page, out, "c").get_by_role("button", name="Where it goes wrong").click()
    assert barriers(page) == {}
    page.emulate_media(color_scheme="light")
    page.goto((out / "index.html").as_uri())
    assert barriers(page) == {}
    with marking(out, "ann") as link:
        assert barriers(visit(page, link)) == {}
        press(page, "c")
        assert barriers(page) == {}


def write_calls(folder, calls):
    spec = {
        "format": 1,
        "name": "s",
        "language": "python",
        "rubric": [{"id": name, "points": 1} for name in calls],
        "calls": [{"item": name, "call": code, "returns": 0} for name, code in calls.items()],
    }
    write(folder / "spec.yaml", json.dumps(spec))


def test_few_failures_get_one_and_the_shortest_always_does(tmp_path):
    calls = {f"f{n}": f"f{n}(100)" for n in range(4)} | {"f4": "f4(1)"}
    write_calls(tmp_path, calls)
    source = "".join(f"def {one}(n):\n    print('é')\n    return n\n" for one in calls)
    found = explained(tmp_path, source, "a.py")
    assert [one.id for one in found.items if one.failures[0].walkthrough] == ["f0", "f1", "f4"]
    steps = failure(found, "f4").walkthrough.unpack()
    assert [piece for one in steps.moments for piece in one.output] == [("plain", "é\n")]
    assert [one.words for one in steps.moments if one.step == steps.wrong] == ["f4 returns 1."]


def test_one_mistake_is_shown_by_its_shortest_test(tmp_path):
    write_calls(tmp_path, {"long": "f(100)", "short": "f(1)"})
    found = explained(tmp_path, "def f(n):\n    return n // 0\n", "a.py")
    [same] = things_to_fix(found)
    walked = [(one.id, bool(one.failures[0].walkthrough)) for one in same]
    assert walked == [("short", True), ("long", False)]


def test_a_damaged_walkthrough_is_named(out):
    whole = student(out, "py")
    found = failure(whole, "two")
    damaged = replace(found, walkthrough=replace(found.walkthrough, packed=b"?"))
    items = (replace(whole.items[0], failures=(damaged,)),)
    with pytest.raises(InputError, match="walkthrough is damaged"):
        render_student_page(read_results(out), replace(whole, items=items))


def test_only_our_own_backticks_make_code():
    template = environment().from_string("{{ text | sentence(failure) }}")
    theirs = Failure("", comparison=Comparison(actual="`b`"))
    shown = template.render(text='`f("<")` prints "`a`", and gives `b`.\x1b', failure=theirs)
    assert shown == "<code>f(&#34;&lt;&#34;)</code> prints &#34;`a`&#34;, and gives `b`.\\e"
