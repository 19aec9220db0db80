"""The ratios of docs/performance.md, each measured side by side in this run: speed.py [PART ...]"""

import sys
import tempfile
from pathlib import Path

from measuring import GRAPHS

if __name__ == "__main__":  # a fresh process imports this file too, and must find layoutlab not yet imported
    from speed_in_browser import edit_to_repaint, first_drawing
    from speed_of_editing import pinning, small_pins
    from speed_of_engine import beside_release, heavy_weights, scaling, symbolic_shapes, what_if
    from speed_of_views import long_recording, onnx_reports, pytorch_reports

    tables = {
        tuple(GRAPHS): [pinning, small_pins, edit_to_repaint, beside_release, first_drawing, onnx_reports],
        ("measured",): [scaling, symbolic_shapes, what_if, heavy_weights, pytorch_reports, long_recording],
    }
    misses = []
    for columns, parts in tables.items():
        if chosen := [part for part in parts if part.__name__ in sys.argv[1:] or not sys.argv[1:]]:
            print(f"\n| work | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
        for part in chosen:
            with tempfile.TemporaryDirectory() as folder:
                for ratio in part(Path(folder)):
                    print(ratio, flush=True)
                    misses.append(ratio.miss)
    print("", *filter(None, misses), sep="\n")
