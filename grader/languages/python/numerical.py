"""What numpy and the packages built on it need, so that their own costs are not a student's."""

import ast
import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from grader.errors import GraderError
from grader.languages.python.grammar import python_tree
from grader.run.prebuilt import run_trusted

LOAD_SECONDS = 20
"""CPU time to import them, before the program's own time starts."""
START_SECONDS = 0.6
"""Added to a runner's own start, since any test of a suite may be the first to import them."""
MEMORY_MB = 256
"""What they may take, on top of the spec's limit."""

# Each library starts a thread for each core, which would count against the limits.
_THREAD_COUNTS = (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
# Only its own fonts are the same on every machine, and in reach of the sandbox.
_MATPLOTLIB = {"MPLBACKEND": "agg", "MPL_IGNORE_SYSTEM_FONTS": "1"}


def numerical_environment(runtime: Path, installed: Collection[str]) -> dict[str, str]:
    """Returns the variables for programs that have these packages. `runtime` holds the font cache."""
    environment = dict.fromkeys(_THREAD_COUNTS, "1") if "numpy" in installed else {}
    if "joblib" in installed:
        environment["JOBLIB_MULTIPROCESSING"] = "0"
    if "pandas" in installed:
        environment["PYTHONTZPATH"] = ""
    if "matplotlib" in installed:
        environment |= {**_MATPLOTLIB, "MPLCONFIGDIR": str(runtime / "matplotlib")}
    return environment


def make_font_cache(runtime: Path) -> None:
    """Has matplotlib list its fonts, which it would otherwise do in each run."""
    settings = [f"{k}={v}" for k, v in numerical_environment(runtime, ["matplotlib"]).items()]
    command = ["env", *settings, sys.executable, "-c", "import matplotlib.font_manager"]
    if (done := run_trusted(command, runtime)).returncode:
        problem = done.stderr.strip().rpartition("\n")[2]
        raise GraderError(f"matplotlib cannot be imported on this machine: {problem}")


def modules_to_preload(sources: Iterable[bytes], numerical_modules: Collection[str]) -> list[str]:
    """Returns the numerical modules that some code imports."""
    if not numerical_modules:
        return []
    names = {name for source in sources for name in _imported(source)}
    if any(name.partition(".")[0] == "pandas" for name in names):
        names.add("matplotlib.pyplot")  # pandas imports it for a first chart.
    return sorted(name for name in names if name.partition(".")[0] in numerical_modules)


def _imported(source: bytes) -> Iterator[str]:
    """Yields the dotted names that a file imports. Some may be no modules, but things in one."""
    for node in ast.walk(python_tree(source) or ast.Pass()):
        if isinstance(node, ast.Import):
            yield from (one.name for one in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{one.name}" for one in node.names)
