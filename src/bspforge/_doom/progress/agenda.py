"""Tasks that are tried again whenever something happens in a region that they depend on."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable

# It returns the regions to wait for, and none once it is done.
Task = Callable[[], Iterable[int]]


class Agenda:
    def __init__(self) -> None:
        self._queues: tuple[deque[Task], deque[Task]] = deque(), deque()
        self._waiting: dict[int, list[Task]] = defaultdict(list)
        self._idle: dict[Task, bool] = {}  # whether each is slow

    def add(self, task: Task, *, slow: bool = False) -> None:
        """A slow task runs only when there are no others."""
        self._queues[slow].append(task)

    def wake(self, region: int) -> None:
        for task in self._waiting.pop(region, ()):
            if task in self._idle:
                self._queues[self._idle.pop(task)].append(task)

    def run(self, is_done: Callable[[], bool]) -> None:
        """Until nothing is left to try, or `is_done` holds before a slow task."""
        quick, slow = self._queues
        while quick or (slow and not is_done()):
            is_slow = not quick
            task = self._queues[is_slow].popleft()
            for region in task():
                self._idle[task] = is_slow
                self._waiting[region].append(task)
