"""Runs Graphviz on a JSON list of DOT sources from standard input.

This is a script of its own because the layout engine holds the GIL: a notebook can interrupt only another process.
"""

import json
import sys

import pygraphviz

if __name__ == "__main__":
    sources = json.loads(sys.stdin.buffer.read())
    drawn = [pygraphviz.AGraph(string=source).draw(format=sys.argv[1], prog="dot").decode() for source in sources]
    sys.stdout.write(json.dumps(drawn))
