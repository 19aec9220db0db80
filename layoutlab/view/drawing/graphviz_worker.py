"""Runs Graphviz on what standard input gives as JSON: an output format, and a list of DOT sources.

This is a script of its own because the layout engine holds the GIL: a notebook can interrupt only another process.
"""

import json
import sys

import pygraphviz

if __name__ == "__main__":
    output_format, sources = json.loads(sys.stdin.buffer.read())
    drawn = [pygraphviz.AGraph(string=source).draw(format=output_format, prog="dot").decode() for source in sources]
    sys.stdout.write(json.dumps(drawn))
