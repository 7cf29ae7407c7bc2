"""The one runner of many questions, for batches and evaluations. The caller saves each as it finishes."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from tqdm import tqdm

from onlyif.errors import KeyRefused, ModelError, NoSuchModel

T = TypeVar("T")
R = TypeVar("R")

GIVE_UP_AFTER = 20


def as_they_finish(
    tasks: Iterator[T],
    work: Callable[[T], R],
    *,
    at_once: Callable[[T], R | None],
    concurrency: int,
    progress: Mapping[str, Any],
    advice: str = "Then run it again.",
) -> Iterator[tuple[T, R | Exception]]:
    """`at_once` gives any result that needs no waiting. The run stops where every task would fail."""
    in_a_row = 0
    with tqdm(**progress, mininterval=0.5) as bar:
        for task, outcome in _outcomes(tasks, work, at_once, concurrency):
            in_a_row = in_a_row + 1 if isinstance(outcome, ModelError) else 0
            if isinstance(outcome, (KeyRefused, NoSuchModel)):
                raise outcome
            yield task, outcome
            bar.update()
            if in_a_row == GIVE_UP_AFTER:
                raise ModelError(f"{in_a_row} rows in a row failed. {outcome} {advice}")


def _outcomes(
    tasks: Iterator[T], work: Callable[[T], R], at_once: Callable[[T], R | None], concurrency: int
) -> Iterator[tuple[T, R | Exception]]:
    running: dict[Future[Any], T] = {}
    pool = ThreadPoolExecutor(concurrency, thread_name_prefix="onlyif-batch")
    try:
        while True:
            while len(running) < concurrency and (task := next(tasks, None)) is not None:
                if (outcome := _caught(at_once, task)) is None:
                    running[pool.submit(_caught, work, task)] = task
                else:
                    yield task, outcome
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
    finally:
        pool.shutdown(wait=False)


def _caught(work: Callable[[T], R | None], task: T) -> R | Exception | None:
    try:
        return work(task)
    except Exception as error:  # whatever one does, the others go on
        return error
