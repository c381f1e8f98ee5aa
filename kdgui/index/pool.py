"""Runs chunks of kernel work on every core. Between chunks, progress is reported and Ctrl-C is heard."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import TypeVar

from kdgui import progress

Task = TypeVar("Task")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _executor() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(CORES, thread_name_prefix="kdgui-pool")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_executor.cache_clear)  # A forked child inherits no threads.


def run(work: Callable[[Task], object], tasks: Sequence[Task], workers: int = CORES) -> None:
    """Call `work` on each task. The caller takes its share, so a busy pool delays nobody."""
    waiting = iter(enumerate(tasks, 1))
    stopped = threading.Event()

    def drain(report: Callable[[float], None]) -> None:
        try:
            for number, task in waiting:
                work(task)
                report(number / len(tasks))
                if stopped.is_set():
                    break
        finally:
            stopped.set()

    helpers = []
    with suppress(RuntimeError):  # Once the main thread has ended, the pool takes no work, and the caller does it all.
        for _ in range(min(workers, CORES, len(tasks)) - 1):
            helpers.append(_executor().submit(drain, lambda fraction: None))
    try:
        drain(progress.report)
    finally:
        for helper in helpers:
            if not helper.cancel():
                helper.result()


def spans(count: int, size: int) -> list[slice]:
    """Cut `range(count)` into slices of at most `size`."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def shares(count: int, steps_each: int, steps_per_task: int) -> list[slice]:
    """Cut `count` jobs into tasks that are short enough to cancel, and many enough to keep every core busy."""
    longest = steps_per_task // steps_each
    return spans(count, max(1, min(longest, max(longest // 32, -(-count // (8 * CORES))))))
