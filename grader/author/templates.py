"""A bundled spec, or the starter of a model, as a folder of one's own, with its comments."""

import json
import re
from pathlib import Path

from grader.author.comments import SCHEMA_FILE
from grader.author.importers.draft import as_id
from grader.author.schema import json_schema
from grader.checks.loading import load_spec
from grader.errors import InputError
from grader.spec.assignment import BUNDLED, bundled_names
from grader.text import suggest

_STARTER = Path(__file__).parent / "starter"


def copy_bundled(name: str, new_name: str) -> dict[str, bytes]:
    """Returns the files of a bundled spec. Its paths into the grader's clone are made local, or
    dropped.
    """
    if name not in bundled_names():
        raise InputError(f'There is no bundled spec "{name}"{suggest(name, bundled_names())}')
    assignment = load_spec(BUNDLED / name)
    paths = [BUNDLED / SCHEMA_FILE, *sorted((BUNDLED / name).iterdir())]
    files = {path.name: path.read_bytes() for path in paths if path.is_file()}
    reference_line = ""
    if assignment.has_reference:
        local = f"reference/{Path(str(assignment.spec.reference)).name}"
        files[local] = assignment.files[str(assignment.spec.reference)]
        reference_line = f"reference: {local}\n"
    text = files["spec.yaml"].decode().replace(f"../{SCHEMA_FILE}", SCHEMA_FILE)
    text = re.sub(r"(?m)^(?:#.*\n)*reference: .*\n(?:samples: .*\n)?", reference_line, text)
    # Reports name the spec in their commands, and must not send students to the bundled one.
    text = text.replace(f"\nname: {name}\n", f"\nname: {as_id(new_name)}\n")
    return files | {"spec.yaml": text.encode()}


def model_starter(name: str) -> dict[str, bytes]:
    """Returns the files of a small game with a model, to be made into one's own."""
    files = {path.name: path.read_bytes() for path in _STARTER.iterdir() if path.is_file()}
    text = files["spec.yaml"].decode().replace(": starter\n", f": {json.dumps(as_id(name))}\n")
    return files | {"spec.yaml": text.encode(), SCHEMA_FILE: json_schema().encode()}
