"""Colab drops a message that any thread but the kernel's sends."""

import threading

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
