"""Runs on a Dask cluster, whose workers need coop_search but none of the user's files."""

import pickle
from collections.abc import Generator
from concurrent.futures import CancelledError
from typing import Any

import cloudpickle

from coop_search.core.errors import CoopSearchError, InputError
from coop_search.formats.study_store import StoredRun
from coop_search.study.compare.trial import (
    LOST_WORKER,
    StudyInputs,
    Trial,
    first_of_each_strategy,
    fly,
    rehearse,
)

CONNECT_S = 10
FIRST_WORKER_S = 120


def fly_on_cluster(
    inputs: StudyInputs, trials: list[Trial], address: str
) -> Generator[StoredRun, None, None]:
    """Yields each run as it ends. The scheduler hands a lost worker's runs to another."""
    try:
        import distributed
    except ImportError as error:
        raise CoopSearchError("--scheduler needs Dask; run `pip install 'coop_search[cluster]'`") from error
    try:
        client = distributed.Client(address, timeout=CONNECT_S, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(
            f"--scheduler {address}: no Dask scheduler answers there; give the address that it printed"
        ) from error
    with client:
        try:
            yield from _fly(client, inputs, trials)
        except ImportError as error:
            raise CoopSearchError(f"{address}: {error}; install coop_search on the whole cluster") from error
        except TimeoutError as error:
            raise CoopSearchError(f"{address}: no worker came in {FIRST_WORKER_S} s; start some") from error
        except (CancelledError, OSError) as error:
            raise CoopSearchError(
                f"{address}: the scheduler is lost; repeat the command to resume"
            ) from error


def _fly(client: Any, inputs: StudyInputs, trials: list[Trial]) -> Generator[StoredRun, None, None]:
    import dask
    from distributed import KilledWorker, as_completed

    client.wait_for_workers(1, timeout=FIRST_WORKER_S)
    # As a task, unlike scattered data, the inputs stay with the scheduler and so outlive every worker.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
        sent = client.submit(pickle.loads, cloudpickle.dumps(inputs), pure=False)

    firsts = first_of_each_strategy(trials)
    one_per_host = {worker.rpartition(":")[0]: worker for worker in client.nthreads()}
    rehearsals = [
        client.submit(rehearse, sent, firsts, workers=[worker], allow_other_workers=True, pure=False)
        for worker in one_per_host.values()
    ]
    client.gather(rehearsals, errors="skip")

    waiting = {client.submit(fly, sent, trial, pure=False): trial for trial in trials}
    for future in as_completed(waiting, loop=client.loop):  # type: ignore[no-untyped-call]
        trial = waiting.pop(future)
        try:
            yield future.result()
        except KilledWorker:
            yield StoredRun(trial.key, error=LOST_WORKER)
