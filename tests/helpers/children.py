"""What a child process is given to run. A child imports this module, so it imports little."""

import os
import signal
import time

from layoutlab.support.errors import WriteError
from layoutlab.support.progress import reached


def noisy_sum(*numbers):
    os.write(1, b"what a runtime prints")
    reached("adding")
    return os.getpid(), sum(numbers)


def crash(stage, *ignored):
    reached(stage)
    os.write(2, b"bad kernel\n")
    os.kill(os.getpid(), signal.SIGTERM)


def refuse():
    raise WriteError("no")


def hang():
    reached(str(os.getpid()))
    time.sleep(600)


def hang_holding(path):
    os.open(path, os.O_WRONLY)
    time.sleep(600)
