"""How a saved plan names its model's file: by enough of a path to find it again, and without the user's name."""

import os
from contextlib import suppress
from pathlib import Path

_EXAMPLES = Path(__file__).parents[1] / "examples"
_EXAMPLE, _HOME = "example:", "~/"


def spelled_path(model: Path, folder: Path) -> str | None:
    """The model's place from this folder, from the home folder, or among the examples; None if none leads there.

    Of these, it is the one that names the fewest folders. A link is kept, since its own place may be the nearer one.
    """
    places = dict.fromkeys([model.parent.resolve() / model.name, model.absolute(), model.resolve()])
    if model.resolve().parent == _EXAMPLES.resolve():
        return _EXAMPLE + model.resolve().name
    spellings = []
    for place in places:
        with suppress(ValueError):  # on another drive
            spellings.append(Path(os.path.relpath(place, folder.resolve())).as_posix())
        with suppress(ValueError, RuntimeError):  # outside the home folder, or there is none
            spellings.append(_HOME + place.relative_to(Path.home().resolve()).as_posix())
    sound = (each for each in spellings if os.path.realpath(located(each, folder)) == os.path.realpath(model))
    return min(sound, key=lambda each: sum(part not in ("..", "~") for part in each.split("/")), default=None)


def located(spelled: str, folder: Path) -> Path:
    """The file that a plan in this folder means. One that really has such a name there comes first."""
    if not os.path.lexists(folder / spelled):
        if spelled.startswith(_EXAMPLE):
            return _EXAMPLES / Path(spelled.removeprefix(_EXAMPLE)).name
        if spelled.startswith(_HOME):
            return Path(os.path.expanduser(spelled))  # noqa: PTH111  (pathlib's raises where there is no home)
    return folder / spelled
