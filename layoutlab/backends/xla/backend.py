"""The targets `hlo` and `xla-tpu`."""

from pathlib import Path

from layoutlab.backends.backend import Backend
from layoutlab.backends.xla.tpu import TpuTiler
from layoutlab.targets.tiling import FILE_TILES
from layoutlab.targets.toml import Vocabulary, read_target

TILERS = {"file": FILE_TILES, "tpu": TpuTiler()}
_FOLDER = Path(__file__).parent

HLO = Backend(target=read_target(_FOLDER / "hlo.toml", Vocabulary({}, TILERS)), formats=("HLO",))
XLA_TPU = Backend(
    target=read_target(_FOLDER / "xla-tpu.toml", Vocabulary({"hlo": HLO.target}, TILERS)),
    formats=("HLO", "TpuGraphs", "built"),
)
