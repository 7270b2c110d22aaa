"""What every mapping of a YAML file is made of."""

from typing import Annotated

from msgspec import Meta, Struct

Name = Annotated[str, Meta(pattern=r"^\w[\w.-]*$", max_length=80)]
Points = Annotated[float, Meta(ge=0, le=100_000)]
Count = Annotated[int, Meta(ge=0)]


def doc(text: str) -> Meta:
    return Meta(description=text)


class YamlMapping(
    Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True
):
    """A mapping in a YAML file."""
