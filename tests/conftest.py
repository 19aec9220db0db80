import os

import pytest

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # the tests import ONNX Runtime themselves
pytest.register_assert_rewrite("helpers")


def pytest_sessionfinish(session):
    """A test that skips in CI has checked nothing."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nIn CI no test may skip.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
