"""Waiting for work that runs on the core's threads."""

from collections.abc import Callable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol, TypeVar

    T_co = TypeVar("T_co", covariant=True)

    class Task(Protocol[T_co]):
        def wait(self, seconds: float) -> bool: ...

        def result(self) -> T_co: ...


_POLL_SECONDS = 0.05  # Python sees Ctrl-C only between waits


def wait_for(task: "Task[T_co]", meanwhile: Callable[[], object] | None = None) -> "T_co":
    while not task.wait(_POLL_SECONDS):
        if meanwhile:
            meanwhile()
    return task.result()
