"""Files as people have them give the same result as clean ones."""

import codecs
import gzip
from pathlib import Path

import pytest
from helpers.models import example

import layoutlab as ll

FIXTURES = Path(__file__).parents[1] / "fixtures"
SAVED_AS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 without a BOM": lambda text: text.encode("utf-16-le"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "Markdown": lambda text: f"```text\n{text}```\n".encode(),
    "no-break spaces": lambda text: text.replace(" = ", "\xa0= ").encode(),
}
READERS = {
    "hlo": (ll.examples.path("chain_tpu"), lambda file: ll.assign(ll.load(file))),
    "mlir": (ll.examples.path("growing_loop_tosa"), lambda file: ll.assign(ll.load(file))),
    "json": (FIXTURES / "plan_format_1.json", ll.load_plan),
    "toml": (FIXTURES / "target_format_1.toml", lambda file: example("chain_tpu", target=file)),
}


def assert_same(read, clean, data, folder):
    file = folder / "mes modèles" / "réseau 1.TXT"
    file.parent.mkdir()
    file.write_bytes(data)
    records = [read(each).to_dict() | {"model": ""} for each in (file, clean)]
    for row in (row for record in records for row in record["traffic"]):
        del row["source"]  # in TOSA text, the file's own name and line
    assert records[0] == records[1]


@pytest.mark.parametrize("form", SAVED_AS)
@pytest.mark.parametrize("kind", READERS)
def test_text_in_any_form(kind, form, tmp_path):
    clean, read = READERS[kind]
    assert_same(read, clean, SAVED_AS[form](clean.read_text()), tmp_path)


@pytest.mark.parametrize("kind", ["hlo", "mlir"])
def test_log_lines_above_the_module(kind, tmp_path):
    clean, read = READERS[kind]
    log = "\x1b[33mW0000 00:00:17.5\x1b[0m 41 service.cc:145] dumping {module} to /tmp\n" * 40
    assert_same(read, clean, log.encode() + clean.read_bytes(), tmp_path)


@pytest.mark.parametrize("name", ["convnext_tiny", "layout_traps", "unet_narrow_cl_input"])
def test_a_binary_format_is_known_by_its_content(name, tmp_path):
    assert_same(READERS["hlo"][1], ll.examples.path(name), ll.examples.path(name).read_bytes(), tmp_path)


def test_names_in_any_case():
    typed = example("convnext_tiny", target=" NHWC", strategy="Optimal", pins={"pixel_values": "Channels_Last"})
    assert typed == example("convnext_tiny", target="nhwc", pins={"pixel_values": "nhwc"})
