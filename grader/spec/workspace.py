"""Lists the course's files that a spec's `workspace` names."""

from grader.spec.document import Document
from grader.spec.model import Spec


def workspace_files(spec: Spec, document: Document) -> tuple[str, ...]:
    """Returns the files of the workspace's folder, by their paths from the spec.

    Mistakes are reported to the document.
    """
    if spec.workspace is None:
        return ()
    home = document.path.parent
    folder = home / spec.workspace.folder
    if not folder.is_dir():
        problem = f'there is no folder "{spec.workspace.folder}" beside the spec'
        document.complain(("workspace", "folder"), problem)
        return ()
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path != document.path)
    return tuple(path.relative_to(home).as_posix() for path in files)
