"""A queue whose owners are served in turn, so that a long backlog holds up only its owner."""

from collections import OrderedDict, deque
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class FairQueue(Generic[T]):
    def __init__(self) -> None:
        self._queues: OrderedDict[str, deque[T]] = OrderedDict()

    def __bool__(self) -> bool:
        return bool(self._queues)

    def add(self, owner: str, item: T) -> None:
        self._queues.setdefault(owner, deque()).append(item)

    def peek(self) -> T:
        return next(iter(self._queues.values()))[0]

    def take(self) -> T:
        owner, queue = self._queues.popitem(last=False)
        item = queue.popleft()
        if queue:
            self._queues[owner] = queue
        return item

    def send_back(self, owner: str) -> None:
        """Put an owner behind all who are waiting."""
        if owner in self._queues:
            self._queues.move_to_end(owner)

    def rivals(self, owner: str) -> int:
        """How many items compete for an owner's time: its own, and one for each other owner."""
        own = self._queues.get(owner, ())
        return len(own) + len(self._queues) - bool(own)

    def remove(self, owner: str, is_unwanted: Callable[[T], bool]) -> None:
        if kept := deque(item for item in self._queues.get(owner, ()) if not is_unwanted(item)):
            self._queues[owner] = kept
        else:
            self._queues.pop(owner, None)

    def clear(self) -> None:
        self._queues.clear()
