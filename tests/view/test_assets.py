import pytest

from layoutlab.view.hosts.assets import joined


@pytest.fixture
def entry(tmp_path):
    for folder in ("shared", "hosts"):
        (tmp_path / folder).mkdir()
    (tmp_path / "shared/dom.js").write_text("export function element() {}\nconst GAP = 1;\n")
    (tmp_path / "hosts/page.js").write_text('import { element } from "../shared/dom.js";\nelement();\n')
    return tmp_path / "hosts/page.js"


def test_a_module_follows_those_that_it_imports_from_other_folders(entry):
    assert joined(entry).split() == "export function element() {} const GAP = 1; element();".split()


def test_a_name_defined_twice_is_refused(entry):
    entry.write_text(entry.read_text() + "function GAP() {}\n")
    with pytest.raises(ValueError, match=r"GAP is defined in both .*page\.js and .*dom\.js"):
        joined(entry)
