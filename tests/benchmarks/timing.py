"""One way to time our side and the peer's."""

import time

# The first run pays for memory that the system has not handed out before, which can quadruple a peer's time.
_FEWEST_RUNS = 2
_MOST_RUNS, _ENOUGH_SECONDS = 5, 2


def best_of_fresh(prepare):
    """The least time and the result. `prepare` makes the function to time anew for each run, and is not timed."""
    times = []
    while len(times) < _FEWEST_RUNS or (len(times) < _MOST_RUNS and sum(times) < _ENOUGH_SECONDS):
        # Holding the last result would add to the peak memory.
        result, run = None, prepare()
        began = time.perf_counter()
        result = run()
        times.append(time.perf_counter() - began)
    return min(times), result


def best_of(run):
    return best_of_fresh(lambda: run)
