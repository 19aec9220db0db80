"""The options of one target's runtime, such as an optimisation level. Each back end that has some subclasses these."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self


@dataclass(frozen=True)
class Options:
    """No options. A subclass's fields have defaults, and are named as `assign` and a saved plan spell them."""

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        """Check options as a user or a file gives them. Their names are those of the fields."""
        return cls(**given)

    @classmethod
    def names(cls) -> list[str]:
        return [each.name for each in fields(cls)]

    @classmethod
    def of(cls, options: "Options") -> Self:
        """Give a request's options as this class, with its defaults if the request has none."""
        return options if isinstance(options, cls) else cls()

    @property
    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {each.name: value for each in fields(self) if (value := getattr(self, each.name)) != each.default}

    @property
    def caveat(self) -> str:
        """What the user must do to run a written file with these, as a clause, if the file cannot say it."""
        return ""
