"""The JSON that PyTorch's profiler writes, with only the fields that are read."""

from typing import Annotated

from msgspec import Meta, Raw, Struct, field

Microseconds = Annotated[float, Meta(ge=-1e19, le=1e19)]


class Arguments(Struct, gc=False):
    """The details of an event. An op's inputs stay unparsed, since most are repeats and few are needed."""

    correlation: int | None = None
    bytes: int | None = None
    device: int | str | None = None
    external_id: int | None = field(default=None, name="External id")
    sequence: int = field(default=-1, name="Sequence number")
    dims: Raw = field(default=Raw(), name="Input Dims")
    types: Raw = field(default=Raw(), name="Input type")
    strides: Raw = field(default=Raw(), name="Input Strides")
    numbers: Raw = field(default=Raw(), name="Concrete Inputs")


class Event(Struct, gc=False):
    """One event of the timeline. Only a complete one has a `dur`."""

    cat: str = ""
    name: str = ""
    pid: int | str = 0
    tid: int | str = 0
    ts: Microseconds = 0.0
    dur: Microseconds = -1.0
    args: Arguments | None = None


class Device(Struct):
    id: int = 0
    name: str = ""


class Distributed(Struct):
    rank: int | None = None


class Profile(Struct, rename="camel"):
    trace_events: list[Event] = []
    device_properties: list[Device] = []
    distributed_info: Distributed | None = None
