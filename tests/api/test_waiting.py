import ipykernel  # noqa: F401

from layoutlab.api import waiting
from layoutlab.support.progress import reached


def test_progress_stays_out_of_a_programs_output_although_it_has_imported_a_notebooks_kernel(capsys, monkeypatch):
    monkeypatch.setattr(waiting, "_QUIET_SECONDS", 0)
    with waiting.progress_shown():
        reached("Timing")
    assert capsys.readouterr() == ("", "")
