"""Several files of marks, spreadsheets, and what the pages say of marks by hand."""

import shutil

import pytest
from courses import HALF, RIGHT, grades, make_course, regrade, rows, scores
from pages import only_in_chromium
from support import cli, students_in, write

import grader


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = make_course(
        tmp_path_factory.mktemp("course"), {"001": RIGHT, "002": HALF, "003": HALF}
    )
    write(
        folder / "roster.csv", "id,name,Tutor\n001,Łukasz N,Dr. Lee\n002,=Bo,Dr. Lee\n003,Cy,Kim\n"
    )
    return folder


@pytest.fixture
def course(graded, tmp_path):
    folder = shutil.copytree(graded, tmp_path / "course")
    regrade(folder, "--roster", "roster.csv")
    return folder


def marks(path, student, entry):
    return write(path, f'format: 1\nstudents: {{"{student}": {entry}}}\n')


def test_several_overrides_merge_and_are_remembered(course):
    marks(course / "a.yaml", "001", "{items: {style: 4}}")
    marks(course / "b.yaml", "002", "{items: {style: {score: 2, comment: Cramped.}}}")
    regrade(course, "--overrides", "a.yaml", "--overrides", "b.yaml")
    regrade(course)
    assert scores(course) == {"001": 14, "002": 8, "003": 6}
    assert grades(course)["002"]["by hand"] == "style: 2 / 5 (b). Cramped."
    assert "style: 2 / 5 (b). Cramped." in (course / "out/index.html").read_text()
    assert "b.yaml is not used" in regrade(course, "--overrides", "a.yaml")


def test_the_api_takes_several_overrides(course):
    files = [marks(course / f"{n}.yaml", f"00{n}", f"{{items: {{style: {n}}}}}") for n in (1, 2)]
    results = grader.grade(course / "spec", course / "class", course / "api", overrides=files)
    assert [one.score for one in results.students] == [11, 8, 6]


def test_a_conflict_holds_the_score_and_equal_marks_do_not(course):
    typed = marks(course / "out/overrides.yaml", "001", "{items: {style: 4}}").read_bytes()
    marks(course / "out/marks/ann.yaml", "001", "{items: {style: 4}}")
    regrade(course)
    assert scores(course)["001"] == 14
    marks(course / "out/marks/ann.yaml", "001", "{items: {style: 3}}")
    assert cli("report", "out", cwd=course).returncode == 0
    assert scores(course)["001"] is None and "conflict" in grades(course)["001"]["waits for"]
    assert (
        "overrides.yaml gives 4 and marks/ann.yaml gives 3"
        in (course / "out/index.html").read_text()
    )
    assert "ann" not in (course / "out/students/001.html").read_text().partition("<main>")[2]
    assert (course / "out/overrides.yaml").read_bytes() == typed


def test_two_edits_of_one_comment_conflict(course):
    for name, points in ("ann", -1), ("bo", -2):
        text = f"comments: {{c: {{text: Long., item: doubles, points: {points}, round: 1}}}}\n"
        file = marks(course / f"out/marks/{name}.yaml", "001", "{comments: [{id: c}]}")
        write(file, file.read_text() + text)
    regrade(course)
    assert scores(course)["001"] is None


def test_marks_that_fit_nothing_are_told_of(course):
    marks(course / "out/marks/ann.yaml", "009", "{items: {layout: 3}}")
    marks(course / "out/marks/bo.yaml", "001", "{items: {style: 6}}")
    regrade(course)
    page = (course / "out/index.html").read_text()
    assert "009" in page and "layout" in page and "which is worth 5, marks/bo.yaml gives 6" in page


def test_a_typed_score_on_replaced_work_is_flagged_until_it_is_changed(course):
    marks(course / "out/overrides.yaml", "002", "{items: {style: 1}}")
    regrade(course)
    write(course / "class/002/p.py", RIGHT)
    for _ in range(2):
        regrade(course)
        assert grades(course)["002"]["waits for"] == "a look at replaced work"
    marks(course / "out/overrides.yaml", "002", "{items: {style: 2}}")
    regrade(course)
    assert grades(course)["002"]["waits for"] == ""


def test_a_class_is_split_by_a_column_into_spreadsheets(course):
    said = cli("split", "out", "--by", "tutor", "--sheets", cwd=course).stdout
    assert "dr-lee, 2 students" in said and "kim, 1 student" in said
    sheet = course / "out/marks/dr-lee.csv"
    assert [row["name"] for row in rows(sheet)] == ["Łukasz N", "'=Bo"]
    write(sheet, sheet.read_text().replace("001.html,,", "001.html,4.5,Neat."))
    assert "left as it is" in cli("split", "out", "--by", "tutor", "--sheets", cwd=course).stdout
    cli("report", "out", cwd=course)
    assert grades(course)["001"]["by hand"] == "style: 4.5 / 5 (dr-lee). Neat."


def test_an_even_split_deals_out_only_new_work(course):
    cli("split", "out", "ann", "bo", cwd=course)
    write(course / "class/000/p.py", RIGHT)
    regrade(course)
    cli("split", "out", "ann", "bo", cwd=course)
    assert "bo:\n  - '002'\n  - '000'" in (course / "out/markers.yaml").read_text()


@pytest.mark.parametrize(
    "saved",
    [
        b"id,style\n001,4.5\n",
        b"\xef\xbb\xbfLab 4 marks\r\n\r\nID;Style (5)\r\n1;4,5\r\n;\r\n",
        "id\tSTYLE\n001\t4.5\n".encode("utf-16"),
    ],
)
def test_a_spreadsheet_is_read_as_people_save_it(course, saved):
    write(course / "out/marks/ann.csv", saved)
    cli("report", "out", cwd=course)
    assert scores(course)["001"] == 14.5


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        ("id,style\n001,good\n", 'ann.csv:2: "good" under "style" is no score'),
        ("id,stile\n001,4\n", 'ann.csv:1: the column "stile" is no item'),
        ("id,style\n001,4\n001,3\n", 'ann.csv:3: "001" also has marks on line 2'),
        ("id,style\n,4\n", "ann.csv:2: these marks have no id"),
    ],
)
def test_a_slip_in_a_spreadsheet_is_named(course, saved, said):
    write(course / "out/marks/ann.csv", saved)
    done = cli("report", "out", cwd=course)
    assert done.returncode == 2 and said in done.stderr


def test_provisional_scores_say_so_and_a_low_mark_is_no_failure(course, page):
    marks(course / "out/marks/ann.yaml", "001", "{items: {style: 2}}")
    assert "provisional median" in regrade(course)
    assert (grades(course)["002"]["score"], grades(course)["002"]["provisional score"]) == ("", "6")
    assert students_in(course / "out")["001"]["items"][2]["status"] == "pass"
    page.goto((course / "out/index.html").as_uri())
    assert "provisional" in page.inner_text(".score") and "6 so far" in page.inner_text("#students")
    page.goto((course / "out/students/001.html").as_uri())
    assert "Marked" in page.inner_text(".rubric") and "Failed" not in page.inner_text("main")


def test_a_whole_item_set_by_hand_still_adds_up(course, page):
    marks(course / "out/overrides.yaml", "002", "{items: {doubles: 9}}")
    regrade(course)
    page.goto((course / "out/students/002.html").as_uri())
    assert "By hand: +3" in page.inner_text(".rubric")


@only_in_chromium
def test_the_table_keeps_its_filter_and_order_after_back(course, page):
    def shown():
        return page.locator("#students tbody a").all_inner_texts()

    marks(course / "out/marks/ann.yaml", "003", "{items: {style: 2}}")
    marks(course / "out/marks/bo.yaml", "002", "{items: {style: 1}, work: w0}")
    regrade(course)
    page.goto((course / "out/index.html").as_uri())
    page.fill("#search", "lukasz")
    assert shown() == ["Łukasz N"]
    page.fill("#search", "doubles")
    for _ in range(2):
        page.get_by_role("button", name="Score").click()
    page.locator("#students tbody a").first.click()
    page.go_back()
    assert shown() == ["Cy", "=Bo"] and page.input_value("#search") == "doubles"
    page.check("#look")
    assert shown() == ["=Bo"]
    page.fill("#search", "")
    assert shown() == ["=Bo"], "waiting for a manual item is no problem"


@only_in_chromium
def test_print_includes_folded_sections(course, page):
    write(course / "class/003/p.py", "print(\n")
    regrade(course)
    for name in ("index.html", "students/003.html"):
        page.goto((course / "out" / name).as_uri())
        page.emulate_media(media="screen")
        inside = page.locator("details:not([open]) > :not(summary)").first
        assert not inside.evaluate("one => one.checkVisibility()")
        page.emulate_media(media="print")
        assert inside.evaluate("one => one.checkVisibility()")
