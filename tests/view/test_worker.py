"""The worker's thread: only the kernel's own sends, since Colab drops the rest, and work can be stopped."""

import json
import os
import signal
import subprocess
import sys
import threading
import time

import pytest
from helpers.asking import answer
from helpers.models import plan_of

import layoutlab as ll
from layoutlab.support.progress import reached
from layoutlab.view.hosts.worker import Worker


def test_only_the_kernels_thread_sends_and_long_work_can_be_followed_and_stopped():
    sent, started, pause = [], threading.Event(), threading.Event()

    def endless(request):
        while not pause.wait(0.005):
            reached("Solving")
            started.set()

    worker = Worker(endless, lambda message: sent.append((threading.current_thread(), message)))
    worker.receive({"action": "solve", "id": "first"})
    worker.receive({"action": "solve", "id": "second"})
    assert started.wait(30)
    worker.receive({"action": "poll"})
    assert {"id": "first", "progress": "Solving"} in [message for _, message in sent]
    worker.receive({"action": "stop"})
    while {"id": "second", "stopped": True} not in [message for _, message in sent]:
        worker.receive({"action": "poll"})
    assert [message["id"] for _, message in sent if "stopped" in message] == ["first", "second"]
    assert {thread for thread, _ in sent} == {threading.current_thread()}


def test_an_edit_sets_the_state_on_the_kernels_thread_and_before_its_reply():
    explorer, events = ll.explore(plan_of("g (float[2,3] x) => (float[] y) { y = Transpose(x) }")), []
    explorer.observe(lambda _: events.append(("state", threading.current_thread())), "_state")
    explorer.send = lambda reply: "message" in reply and events.append(("reply", threading.current_thread()))
    explorer._handle_custom_msg({"action": "strategy", "name": "optimal"}, [])
    while len(events) < 2:
        explorer._handle_custom_msg({"action": "poll"}, [])
    assert events == [("state", threading.current_thread()), ("reply", threading.current_thread())]


def test_an_interrupt_while_a_message_is_handled_stops_the_work_and_loses_no_reply():
    sent, handler = [], signal.getsignal(signal.SIGINT)

    def work(request):
        for _ in range(2000):
            reached("Solving")
            time.sleep(0.005)
        return {}

    def send(message):
        if not sent:
            signal.raise_signal(signal.SIGINT)
        sent.append(message)

    worker = Worker(work, send)
    try:
        worker.receive({"action": "solve", "id": "work"})
    except KeyboardInterrupt:
        pytest.fail("the interrupt ended the message")
    while not (replies := [each for each in sent if each["id"] == "work" and "progress" not in each]):
        worker.receive({"action": "poll"})
    assert (replies, signal.getsignal(signal.SIGINT)) == ([{"id": "work", "stopped": True}], handler)


def test_a_stop_that_comes_once_the_plan_has_changed_is_too_late():
    explorer = ll.explore(plan_of("g (float[2,3] x) => (float[] y) { y = Transpose(x) }"))
    state, has_changed, has_stopped = explorer._clock.state, threading.Event(), threading.Event()

    def late_state():
        has_changed.set()
        has_stopped.wait(30)
        reached("Solving")
        return state()

    explorer._clock.state, explorer.send = late_state, lambda reply: None
    explorer._handle_custom_msg({"action": "strategy", "name": "optimal"}, [])
    assert has_changed.wait(30)
    explorer._handle_custom_msg({"action": "stop"}, [])
    has_stopped.set()
    answer(explorer, action="totals")
    assert (explorer.plan.strategy, json.loads(explorer._state)["extras"]["canUndo"]) == ("optimal", True)


# As a kernel between two messages: it ignores the signal, which Jupyter sends to its whole process group.
_IDLE_KERNEL = """
import os, signal, threading
from layoutlab.support.progress import reached
from layoutlab.view.hosts.worker import Worker

signal.signal(signal.SIGINT, signal.SIG_IGN)
has_ended = threading.Event()

def work(request):
    try:
        for _ in range(200):
            reached("Solving")
            has_ended.wait(0.05)
        return {}
    finally:
        has_ended.set()

worker = Worker(work, print)
worker.receive({"action": "solve", "id": "work"})
while not has_ended.wait(0.05):
    os.killpg(os.getpid(), signal.SIGINT)
worker.receive({"action": "poll"})
"""


@pytest.mark.skipif(os.name != "posix", reason="it needs process groups")
def test_an_interrupt_between_two_messages_stops_the_work():
    printed = subprocess.check_output([sys.executable, "-c", _IDLE_KERNEL], start_new_session=True, text=True)
    assert "{'id': 'work', 'stopped': True}" in printed
