"""The target `onednn`."""

from pathlib import Path

from layoutlab.backends.backend import Backend
from layoutlab.backends.onednn.blocks import OneDnnTiler
from layoutlab.targets.toml import Vocabulary, read_target

ONEDNN_TILERS = {"onednn": OneDnnTiler()}
ONEDNN = Backend(
    target=read_target(Path(__file__).with_name("onednn.toml"), Vocabulary({}, ONEDNN_TILERS)),
    formats=("ONNX", "built", "TOSA"),
)
