"""Noticing that a model asks whether it is being traced, since it may then take another path than when it runs."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FunctionType
from typing import Any

import torch

_QUESTIONS = (torch.compiler.is_compiling, torch.compiler.is_exporting)
_ALIASES = ("is_compiling", "is_exporting")  # PyTorch has older names that pass the question on


@contextmanager
def questions_noted() -> Iterator[set[str]]:
    """Yield a set, which collects the Python modules outside PyTorch that ask. The answers do not change."""
    askers: set[str] = set()
    with ExitStack() as stack:
        for question in _QUESTIONS:
            stack.enter_context(_noted(question, askers))
        yield askers


@contextmanager
def _noted(question: Any, askers: set[str]) -> Iterator[None]:
    """Swap the function's code, not the function: a model may have imported it by name, and Dynamo knows it by id."""
    code, original = question.__code__, FunctionType(question.__code__, question.__globals__)

    def answer() -> Any:
        frame = sys._getframe(2)
        while frame.f_code.co_name in _ALIASES and frame.f_back:
            frame = frame.f_back
        if (name := str(frame.f_globals.get("__name__"))).partition(".")[0] not in ("torch", "layoutlab"):
            askers.add(name)
        return original()

    question.__defaults__, question.__code__ = (answer,), (lambda answer: answer()).__code__
    try:
        yield
    finally:
        question.__code__, question.__defaults__ = code, None
