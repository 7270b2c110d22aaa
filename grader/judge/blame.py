"""Which item pays for a crash, so that one mistake costs one item."""

from grader.spec.model import Spec


def item_blamed_for_crashes(spec: Spec) -> str | None:
    """Returns the id of the memory item, if there is one and it is worth points.

    That item then fails for a crash, and the test that crashed is blocked by it. Otherwise the test
    fails its own item, since a crash must cost something.
    """
    memory = spec.item_checking("memory")
    return memory.id if memory and memory.worth else None
