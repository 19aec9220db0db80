import gc
import os
import sys
from functools import lru_cache

import pytest

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # the tests import ONNX Runtime themselves
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # a thread that spins takes the other worker's core
pytest.register_assert_rewrite("helpers")


def pytest_collection_finish():
    """Save what the frameworks would spend again and again, now that they are imported."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)
    if utils := sys.modules.get("torch._export.utils"):
        list_composite_ops_once(utils)


def list_composite_ops_once(utils):
    """Each lowering lists PyTorch's composite ops 200 times. Once is enough, until another is registered."""
    list_them = utils._materialize_cpp_cia_ops
    once = lru_cache(maxsize=1)(lambda count: list_them())
    registered = utils.torch._C._dispatch_get_registrations_for_dispatch_key
    utils._materialize_cpp_cia_ops = lambda: once(len(registered("CompositeImplicitAutograd")))


def pytest_sessionfinish(session):
    """A test that skips in CI has checked nothing."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nIn CI no test may skip.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
