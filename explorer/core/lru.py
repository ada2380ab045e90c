"""A cache that forgets whatever has gone unused for longest."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class LruCache(Generic[K, V]):
    """size_of: how much of the capacity the value of a key takes. The newest value is kept whatever its size."""

    def __init__(self, capacity: int, size_of: Callable[[K], int] = lambda _: 1) -> None:
        self._capacity, self._size_of = capacity, size_of
        self._values: OrderedDict[K, V] = OrderedDict()
        self._used = 0

    def __contains__(self, key: K) -> bool:
        return key in self._values

    def __getitem__(self, key: K) -> V:
        self._values.move_to_end(key)
        return self._values[key]

    def __setitem__(self, key: K, value: V) -> None:
        if key not in self._values:
            self._used += self._size_of(key)
        self._values[key] = value
        self._values.move_to_end(key)
        while self._used > self._capacity and len(self._values) > 1:
            oldest, _ = self._values.popitem(last=False)
            self._used -= self._size_of(oldest)

    def get_or_compute(self, key: K, compute: Callable[[], V]) -> V:
        if key not in self:
            self[key] = compute()
        return self[key]

    def clear(self) -> None:
        self._values.clear()
        self._used = 0
