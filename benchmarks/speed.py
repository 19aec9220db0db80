"""The ratios of docs/performance.md, each measured side by side in this run: speed.py [PART ...]"""

import sys
import tempfile
from pathlib import Path

from speed_in_browser import edit_to_repaint, first_drawing
from speed_of_engine import heavy_weights, pinning, scaling, symbolic_shapes, what_if

PARTS = [first_drawing, edit_to_repaint, pinning, scaling, symbolic_shapes, what_if, heavy_weights]

if __name__ == "__main__":
    print("| work | layoutlab | beside | ratio | goal | met |\n|---|---|---|---|---|---|")
    for part in PARTS:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as folder:
                for ratio in part(Path(folder)):
                    print(ratio, flush=True)
