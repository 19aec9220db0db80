"""To be deleted: the real lowerings are in runtimes/executorch/."""


class Toolchain:
    """Unused."""

    def __init__(self, *_: object, **__: object) -> None:
        pass
