"""Turtle programs with no display, and pictures in reports and on the marking page."""

import base64
import json
import re
from xml.etree import ElementTree

import msgspec
import pytest
from support import cli, doc_block, grade, not_passed, write, write_spec

from grader.checks.loading import load_spec
from grader.errors import InputError, SpecError
from grader.marking.anonymous import NameHider, NameParts
from grader.report.pictures import alt_text, as_svg
from grader.results.stored import read_results

HEAD = "format: 1\nname: case\nlanguage: python\n"
LOOK = "rubric: [{id: look, points: 1, check: manual}]\n"

HOUSE = """
import sys, turtle
screen = turtle.Screen()
screen.setup(600, 400); screen.title("House"); screen.bgcolor("light blue")
sides = int(screen.numinput("Shape", "Sides?", minval=3))
name = turtle.textinput("Name", "Name: ")
t = turtle.Turtle(shape="turtle")
t.speed("slowest"); t.color("DarkGreen", "gold2")
t.begin_fill()
for _ in range(sides):
    t.forward(100); t.left(360 / sides)
t.end_fill()
t.circle(50, 90); t.stamp(); t.dot(9, "#f00"); t.forward(7); t.undo()
t.write(name, font=("Arial", 12, "bold"))
try:
    t.color("no such colour")
except turtle.TurtleGraphicsError:
    print(t.pos(), t.heading(), t.speed(), screen.window_width(), "tkinter" in sys.modules)
def tick():
    screen.ontimer(tick, 100)
tick(); screen.tracer(0); screen.onkey(tick, "Up"); screen.listen()
t.clone().hideturtle(); turtle.done(); screen.mainloop(); screen.exitonclick()
"""
MARKUP = '</text><script href="//x">Ada'


def images(page):
    found = re.findall(r'<img src="data:image/[a-z+]+;base64,([^"]*)"', page)
    return [base64.b64decode(one) for one in found]


def test_a_turtle_program_runs_in_a_game_and_its_drawing_is_kept(tmp_path):
    transcript = (
        f"Sides? <<2>>\nSides? <<4>>\nName: <<{MARKUP} >>\n(50.00,50.00) 90.0 1 600 False\n"
    )
    game = {"name": "square", "item": "runs", "transcript": transcript}
    spec = write_spec(tmp_path, HEAD, f"rubric: [{{id: runs}}]\ngames: [{json.dumps(game)}]")
    student = grade(spec, HOUSE, "house.py")
    assert not_passed(student) == {}
    (picture,) = student.exhibits[0].pictures
    fill = next(one for one in picture.shapes if one.is_closed)
    assert picture.background == "#add8e6"
    assert (fill.points, fill.fill) == ("0 0 100 0 100 -100 0 -100 0 0", "#eec800")
    assert any((one.stroke, one.width) == ("#ff0000", 9) for one in picture.shapes)
    svg = ElementTree.fromstring(as_svg(picture))
    assert {one.tag.partition("}")[2] for one in svg.iter()} == {"svg", "rect", "path", "g", "text"}
    assert "".join(svg.itertext()).strip() == MARKUP and MARKUP in alt_text(picture)
    assert grade(spec, HOUSE, "house.py", use_cache=False).exhibits == student.exhibits
    names = NameParts(["Ada"])
    masked = NameHider(student, names, names).student(student).exhibits[0].pictures[0]
    assert "Ada" not in as_svg(masked) and len(masked.shapes) == len(picture.shapes)


def test_the_manuals_spec_shows_each_run_beside_the_reference_and_hides_the_hidden(tmp_path):
    spec = write(tmp_path / "spec/spec.yaml", doc_block("docs/python.md", "yaml", "hidden"))
    source = "import turtle\nn = input('Sides: ')\nturtle.write('{}' + n)\ninput('Enter to end')"
    write(spec.with_name("polygon.py"), source.format("theirs"))
    work = write(tmp_path / "class/ada/polygon.py", source.format("mine"))
    out, page = tmp_path / "out", tmp_path / "own.html"
    assert "1 program drew pictures" in cli("grade", spec, tmp_path / "class", "--out", out).stdout
    (student,) = read_results(out).students
    assert [one.is_withheld for one in student.exhibits] == [False, False, True]
    assert alt_text(student.exhibits[2].pictures[0]).endswith("mine12")
    said = cli("check", spec, work, "--html", page, "--json", tmp_path / "own.json").stdout
    assert "The program drew 2 pictures" in said
    assert "mine12" not in (tmp_path / "own.json").read_text()
    for report in (page, out / student.report):
        texts = ["".join(ElementTree.fromstring(i).itertext()) for i in images(report.read_text())]
        assert texts == ["mine3", "theirs3", "mine6", "theirs6"]
        assert "Sides: 12" not in report.read_text()
    stored = out / "results.json"
    stored.write_text(stored.read_text().replace('"#000000"', '"url(//x)"'))
    with pytest.raises(InputError, match="not a results file"):
        read_results(out)


def test_calls_and_suites_draw_with_no_display(tmp_path):
    more = """
        file: shapes.py
        rubric: [{id: call}, {id: suite}, {id: command}]
        calls:
          - {item: call, setup: "import turtle; t = turtle.Turtle()", call: "side(t, 30)", returns: 30}
        suites:
          - {item: suite, runner: pytest, files: [test_shapes.py]}
          - {item: command, runner: command, command: ["{python}", draw.py], files: [draw.py]}
        """
    spec = write_spec(tmp_path, HEAD, more)
    write(spec.with_name("draw.py"), "import turtle; turtle.fd(1)")
    tests = """
        import subprocess, sys, turtle, shapes
        def test_side():
            assert shapes.side(turtle.Turtle(), 70) == 70
        def test_another_python():
            subprocess.run([sys.executable, "-c", "import turtle; turtle.fd(1)"], check=True)
        """
    write(spec.with_name("test_shapes.py"), re.sub(r"(?m)^ {8}", "", tests))
    student = grade(spec, "def side(t, n):\n    t.forward(n)\n    return t.xcor()\n", "shapes.py")
    assert not_passed(student) == {}
    lines = [one.pictures[0].shapes[0].points for one in student.exhibits]
    assert lines == ["0 0 30 0", "0 0 70 0"]


@pytest.mark.parametrize(
    ("source", "remark", "pictures"),
    [
        ("fd(9)\nprint(1 / 0)", "stopped with an error", 1),
        ("fd(9)\nwhile True: input()", "waits for input", 1),
        ("fd(9)\nwhile True: update()", "went on drawing", 1),
        ("for n in range(1200): write('x' * 900)", "shapes are left out", 1),
        ("for n in range(10): fd(n + 1); bye(); TurtleScreen._RUNNING = True", "first 8", 8),
        (
            "import os; open('.grader-pictures', 'w').write('{\"pictures\": [{\"png\": \"AAAA\"}]}')"
            "; os._exit(0)",
            "could not be read",
            0,
        ),
    ],
)
def test_a_spec_with_no_test_shows_what_was_drawn_however_the_run_ends(
    tmp_path, source, remark, pictures
):
    student = grade(write_spec(tmp_path, HEAD, LOOK), f"from turtle import *\n{source}", "p.py")
    (exhibit,) = student.exhibits
    assert remark in exhibit.remark and len(exhibit.pictures) == pictures
    assert len(msgspec.json.encode(exhibit)) < 1 << 20


def test_only_a_spec_with_a_manual_item_has_games_to_look_at(tmp_path):
    more = "rubric: [{id: runs, check: compiles}]\ngames: [{name: look}]"
    with pytest.raises(SpecError, match='needs an "item"'):
        load_spec(write_spec(tmp_path, HEAD, more))
    assert grade(write_spec(tmp_path, HEAD, LOOK), "print('turtle')", "p.py").exhibits == ()


def test_each_of_several_programs_shows_its_pictures(tmp_path):
    more = """
        rubric: [{id: look, check: manual}, {id: second, check: manual, program: b.py}]
        games: [{name: look, program: a.py, input: "5"}]
        """
    write(tmp_path / "work/a.py", "import turtle; turtle.fd(int(input()))")
    write(tmp_path / "work/b.py", "import turtle; turtle.fd(8)")
    cli("check", write_spec(tmp_path, HEAD, more), tmp_path / "work", "--json", tmp_path / "r.json")
    exhibits = read_results(tmp_path / "r.json").students[0].exhibits
    drawn = {one.title: one.pictures[0].shapes[0].points for one in exhibits}
    assert drawn == {"a.py: look": "0 0 5 0", "b.py: The whole program": "0 0 8 0"}


CHARTS = """
import matplotlib.pyplot as plt
plt.plot([1, 2]); plt.title("Shown"); plt.savefig("a.png"); plt.show()
plt.bar(["a"], [1]); plt.xlabel("Saved"); plt.savefig("b.pdf"); plt.close()
plt.pie([1, 2]); plt.suptitle("Open")
"""


@pytest.mark.slow
def test_figures_are_kept_once_each_whether_shown_saved_or_left_open(tmp_path):
    spec = write_spec(tmp_path, HEAD, LOOK + "build: {packages: [matplotlib]}")
    (exhibit,) = grade(spec, CHARTS, "p.py").exhibits
    assert [one.words for one in exhibit.pictures] == ["Shown", "Saved", "Open"]
    assert grade(spec, CHARTS, "p.py", use_cache=False).exhibits == (exhibit,)
