"""Packages a spec for other machines: the students' copy, a starter repository, and Gradescope's zip."""
