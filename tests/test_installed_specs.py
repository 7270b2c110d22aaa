import shutil

from support import ROOT, cli, variant, write


def test_an_installed_spec_does_not_warn_of_its_reference(tmp_path):
    # As the wheel has them. Python takes the package in the working folder first.
    shutil.copytree(ROOT / "grader", tmp_path / "grader")
    shutil.copytree(ROOT / "specs/guess", tmp_path / "grader/_specs/guess")
    shutil.copytree(ROOT / "specs/guess", tmp_path / "own")
    write(tmp_path / "class/s1.py", variant("guess", suffix="py"))
    for spec, warns in ("guess", False), ("own", True):
        done = cli("grade", spec, "class", "--out", f"{spec}-out", cwd=tmp_path, fresh=True)
        assert (done.returncode, "With no reference" in done.stderr) == (0, warns), done.stderr
