import re

from support import ROOT

STAGES = re.findall(r"(?m)^\| `(\w+)/`", (ROOT / "docs/architecture.md").read_text())


def test_data_flows_one_way():
    assert {path.parent.name for path in ROOT.glob("grader/*/__init__.py")} == set(STAGES)
    backwards = [
        (path.name, imported)
        for position, stage in enumerate(STAGES)
        for path in (ROOT / "grader" / stage).glob("*.py")
        for imported in re.findall(r"from grader\.(\w+)", path.read_text())
        if imported in STAGES[position + 1 :]
    ]
    assert backwards == []


def test_referees_use_only_the_public_api():
    imports = {
        name
        for path in ROOT.glob("specs/*/*.py")
        for name in re.findall(r"(?:from|import) (grader\S*)", path.read_text())
    }
    assert imports == {"grader.referee"}


def test_every_link_in_the_manual_leads_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    links = [
        page.parent / link
        for page in pages
        for link in re.findall(r"\]\(([^):#]+)[)#]", page.read_text())
    ]
    assert len(links) > 20 and [link for link in links if not link.exists()] == []
