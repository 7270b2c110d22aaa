"""The reports, in a real browser."""

import csv
import re

import pytest
from msgspec.structs import replace
from pages import barriers, only_in_chromium
from support import DOUBLER, cli, grade_samples, students_in, write, write_spec

from grader.report.html import render_class_page
from grader.results.stored import read_results

HOSTILE = "<img src=x onerror=document.title='owned'>"
NAMES = [
    HOSTILE,
    "=cmd|' calc'!A0",
    "\x1b]0;owned\x07\x1b[2J",
    "José",
    "Jose",
    "jose",
    "[red]x",
    "CON",
    "a" * 200,
]
CONTRAST = """() => {
  const light = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((v) => (v /= 255) <= 0.04 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (e) => getComputedStyle(e).backgroundColor.startsWith("rgba") ? behind(e.parentElement) : getComputedStyle(e).backgroundColor;
  const written = [...document.querySelectorAll("main *")].filter((e) => e.offsetParent && [...e.childNodes].some((n) => n.nodeType == 3 && n.data.trim()));
  return Math.min(...written.map((e) => { const r = light(getComputedStyle(e).color) / light(behind(e)); return Math.max(r, 1 / r); }));
}"""


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    out = tmp_path_factory.mktemp("reports")
    for name in ("mastermind", "tictactoe"):
        grade_samples(name, out / name)
    return out


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    root = tmp_path_factory.mktemp("hostile")
    write_spec(root)
    for name in NAMES:
        source = f"/* </code></div><script>document.title='owned'</script> */\n#warning {HOSTILE}\n"
        write(
            root / "class" / name / f"{HOSTILE}.c",
            source + DOUBLER.replace("n? ", HOSTILE + "\\033[2J"),
        )
    return root, cli("grade", "spec", "class", "--out", "out", cwd=root)


def test_a_failure_is_shown_as_it_looked(page, reports):
    page.goto((reports / "mastermind/students/wording-capital-whites.html").as_uri())
    assert page.inner_text("#score") == "90 / 100"
    expected, actual = page.locator("#item-format .expected"), page.locator("#item-format .actual")
    assert (expected.locator("mark").inner_text(), actual.locator("mark").inner_text()) == (
        "w",
        "W",
    )
    assert (
        expected.bounding_box()["y"]
        == actual.bounding_box()["y"]
        > page.locator(".rubric").bounding_box()["y"]
    )
    typed = page.locator("#item-format .before kbd")
    assert typed.evaluate("e => +getComputedStyle(e).fontWeight") >= 700
    assert page.inner_text(".command") == "grader replay mastermind mastermind.c --item format"
    assert page.locator(".source .k").count() > 5


def test_pegs_boards_and_compiler_advice(page, reports):
    page.goto((reports / "mastermind/students/whites-count-blacks-too.html").as_uri())
    assert (
        page.locator(".pegs .digit").first.evaluate("e => getComputedStyle(e).borderRadius")
        == "50%"
    )
    page.goto((reports / "tictactoe/students/diagonal-never-wins.html").as_uri())
    assert page.locator(".board .marked").all_inner_texts() == ["X", "X", "X"]
    page.goto((reports / "mastermind/students/missing-semicolon.html").as_uri())
    assert "semicolon" in page.inner_text(".line.flagged + .remark")


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize("third", range(3))
def test_every_page_stands_alone_and_fits_a_phone(third, page, reports):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 340, "height": 700})
    pages = sorted(reports.rglob("*.html"))[third::3]
    for path in pages:
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, path
    # Firefox does not report that it opens a file.
    assert set(requests) <= {path.as_uri() for path in pages} and len(pages) > 8


@pytest.mark.slow
@pytest.mark.parametrize("width", [360, 1200])
def test_axe_finds_no_barrier_in_the_samples(page, reports, width):
    page.set_viewport_size({"width": width, "height": 700})
    for name in (
        "mastermind/index",
        "mastermind/students/whites-count-blacks-too",
        "mastermind/students/missing-semicolon",
        "tictactoe/students/diagonal-never-wins",
    ):
        page.goto((reports / f"{name}.html").as_uri())
        assert barriers(page) == {}, name


def test_no_page_mentions_another_student(reports):
    students = students_in(reports / "mastermind")
    for name, student in students.items():
        text = (reports / "mastermind" / student["report"]).read_text()
        assert [other for other in students if other in text] == [name]
        assert "index.html" not in text


@pytest.mark.parametrize(
    ("media", "scheme", "is_dark"),
    [("screen", "light", False), ("screen", "dark", True), ("print", "dark", False)],
)
@only_in_chromium
def test_readable_in_light_dark_and_print(page, reports, media, scheme, is_dark):
    page.emulate_media(media=media, color_scheme=scheme)
    for name in (
        "mastermind/index",
        "mastermind/students/whites-count-blacks-too",
        "tictactoe/students/zero-for-o",
    ):
        page.goto((reports / f"{name}.html").as_uri())
        background = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (int(re.search(r"\d+", background)[0]) < 100) == is_dark
        assert page.evaluate(CONTRAST) >= 4.5
    assert {"✓Passed", "✗Failed"} == set(page.locator(".rubric .status").all_text_contents())


def test_students_text_stays_text_in_the_browser(page, hostile):
    out = hostile[0] / "out"
    for path in out.rglob("*.html"):
        page.goto(path.as_uri())
        assert page.locator("img").count() == 0 and page.title() != "owned"
        steppers = page.locator(".stepper").count()
        scripts = 1 if path.name == "index.html" else steppers + bool(steppers)
        assert page.locator("script").count() == scripts
        assert HOSTILE in page.text_content("main")
    page.goto((out / "index.html").as_uri())
    page.locator("#students a", has_text="José").click()
    assert page.inner_text("h1") == "José"


def test_students_text_stays_text_in_the_terminal_the_spreadsheet_and_file_names(hostile):
    root, done = hostile
    assert "\x1b" not in done.stdout + cli("check", "spec", f"class/{NAMES[2]}", cwd=root).stdout
    assert "[red]x" in done.stdout
    with (root / "out/grades.csv").open(encoding="utf-8-sig") as file:
        assert "'=cmd|' calc'!A0" in [row["id"] for row in csv.DictReader(file)]
    names = [path.name.lower() for path in (root / "out/students").iterdir()]
    assert len(set(names)) == len(NAMES)
    assert all(
        re.fullmatch(r"[a-z0-9][\w-]{,70}\.html", name, re.A) and name != "con.html"
        for name in names
    )


def test_the_table_sorts_and_searches_3000_students(page, reports, tmp_path):
    results = read_results(reports / "mastermind")
    many = [
        replace(s, id=f"{s.id}-{n}", name=f"Zoë {n}" * (n == 149))
        for n in range(150)
        for s in results.students
    ]
    page.goto(
        write(
            tmp_path / "index.html", render_class_page(replace(results, students=tuple(many)))
        ).as_uri()
    )
    assert (page.inner_text("#shown"), page.locator("#students tbody tr").count()) == (
        "300 of 3000",
        300,
    )
    assert page.locator(".mistake summary strong").first.inner_text() == "450 students"
    page.fill("#search", "zoe whites-reuse")
    assert page.inner_text("#shown") == "3 of 3000"
    page.fill("#search", "")
    for first_score in ("0", "100"):
        page.click("#students th.number")
        assert page.locator("#students td.number").first.inner_text() == first_score
