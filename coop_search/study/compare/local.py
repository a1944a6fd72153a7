"""Runs on this machine's cores, through joblib."""

import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Generator
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Any

import cloudpickle
from joblib import Parallel, cpu_count, delayed

from coop_search.core.garbage import collect_garbage_rarely
from coop_search.formats.study_store import StoredRun
from coop_search.study.compare.trial import (
    LOST_WORKER,
    StudyInputs,
    Trial,
    first_of_each_strategy,
    fly,
    rehearse,
)

_received: list[StudyInputs] = []  # in a worker process


def fly_locally(
    inputs: StudyInputs, trials: list[Trial], jobs: int | None
) -> Generator[StoredRun, None, None]:
    """Yields each run as it ends. One job means this process, where a debugger can follow."""
    jobs = jobs or cpu_count()
    if jobs == 1:
        yield from (fly(inputs, trial) for trial in trials)
        return
    workers, start_arguments = max(2, min(jobs, len(trials))), (cloudpickle.dumps(inputs), os.getpid())

    def in_workers(work: Callable[[StudyInputs, Any], Any], items: list[Any]) -> Generator[Any, None, None]:
        pool = Parallel(
            workers,
            "loky",
            "generator_unordered",
            batch_size=1,
            initializer=_start_worker,
            initargs=start_arguments,
        )
        return pool(delayed(_with_inputs)(work, item) for item in items)

    with suppress(BrokenProcessPool):
        list(in_workers(rehearse, [first_of_each_strategy(trials)]))
    waiting = {trial.key: trial for trial in trials}
    suspects = 0  # a dead worker takes its pool along, so the runs that were under way are tried one by one
    while waiting:
        batch = list(waiting.values())[: 1 if suspects else None]
        try:
            for run in in_workers(fly, batch):
                del waiting[run.key]
                yield run
        except BrokenProcessPool:
            if suspects:
                yield StoredRun(waiting.pop(batch[0].key).key, error=LOST_WORKER)
            else:
                suspects = workers + 1
        suspects = max(suspects - 1, 0)


def _start_worker(inputs: bytes, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    collect_garbage_rarely()
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    _received.append(pickle.loads(inputs))


def _end_with(parent: int) -> None:
    """A killed command leaves no workers behind."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _with_inputs(work: Callable[[StudyInputs, Any], Any], item: Any) -> Any:
    return work(_received[0], item)
