"""What every mapping of a YAML file is made of."""

import functools
from typing import Annotated, Any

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

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles it without its defaults, so that it is encoded as before once it is loaded.

        msgspec omits a value only if that is the default itself, and digests are made of encodings.
        """
        names = self.__struct_fields__
        defaults = dict(zip(names[::-1], self.__struct_defaults__[::-1], strict=False))
        values = {name: getattr(self, name) for name in names}
        given = {k: v for k, v in values.items() if k not in defaults or v is not defaults[k]}
        return functools.partial(type(self), **given), ()
