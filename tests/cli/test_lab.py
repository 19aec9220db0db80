"""`layoutlab lab` in a folder that already has notebooks."""

from layoutlab import lab


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_an_earlier_releases_notebooks_stay_as_they_are_and_the_new_ones_go_beside_them(tmp_path):
    for name in ("01_tour.ipynb", "03_propagation.ipynb", "course-2"):
        (tmp_path / name).write_text("my notes")
    old = contents(tmp_path)
    tour = lab.prepare_folder(tmp_path, None)
    assert tour == tmp_path / "course-3/01_tour.ipynb"
    assert old.items() < contents(tmp_path).items()
    assert all((tour.parent / file.name).read_bytes() == file.read_bytes() for file in lab.bundled_notebooks())

    tour.write_text("my answers")
    edited = contents(tmp_path)
    (tour.parent / "02_strides.ipynb").unlink()
    assert lab.prepare_folder(tmp_path, None) == tour
    assert contents(tmp_path) == edited


def test_each_later_edition_gets_a_folder_of_its_own(tmp_path, monkeypatch):
    folder, later = tmp_path / "mine", tmp_path / "01_tour.ipynb"
    assert lab.prepare_folder(folder, None) == folder / "01_tour.ipynb"
    monkeypatch.setattr(lab, "bundled_notebooks", lambda: [later])
    for number in (2, 3):
        later.write_text(f"edition {number}")
        assert lab.prepare_folder(folder, None) == folder / f"course-{number}/01_tour.ipynb"
