"""Limits, Ctrl-C and threads. A generous timeout here only turns a hang into a failure."""

import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from fractions import Fraction
from itertools import combinations

import pytest

import coverc

PATIENCE = 60
SLOW_TO_COMPILE = "item a[sum(i * j % 7 for i in 1..10000000, j in 1..10000000)]"
# Covering every pair of 30 points with few of these blocks is easy, and proving the fewest is not.
BLOCKS = """mode repeat
param points = 0
item pair[combinations(1..points, 2)]
option block[b] for b in combinations(1..points, 5) where sum(x * x for x in b) % 23 == 0 {
  pair[combinations(b, 2)]
}"""


@contextmanager
def ctrl_c_soon() -> Iterator[None]:
    """Its thread can send the signal only if the call in the block has let go of the GIL."""
    # A shell starts its background jobs with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        yield
    timer.join()


@pytest.mark.parametrize(
    "question",
    [
        lambda model: model.solve(timeout=0),
        lambda model: model.count(timeout=0.05),
        lambda model: model.count(distinct=True, timeout=0),
        lambda model: list(model.solutions(timeout=timedelta(milliseconds=50))),
        lambda model: model.sample(2, timeout=0.05),
        lambda model: model.explain(timeout=0),
        lambda model: model.proof(timeout=0),
        lambda model: model.clues(timeout=0),
        lambda model: model.least("n", [40], timeout=0),
    ],
)
def test_a_limit_is_never_an_answer(
    endless: coverc.Model, question: Callable[[coverc.Model], object]
) -> None:
    with pytest.raises(coverc.Stopped):
        question(endless)


def test_what_a_limit_leaves_is_undecided(endless: coverc.Model) -> None:
    claims = endless.check(timeout=0)
    assert not claims
    assert claims[0].status == "undecided"
    possible = endless.possible(timeout=0)
    assert (possible.status, possible.never) == ("unknown", ())
    assert possible.undecided


def test_the_best_so_far_is_not_called_optimal() -> None:
    model = coverc.compile(BLOCKS, points=30)
    solution = model.solve(timeout=2)
    assert solution is not None
    assert solution.status == "feasible"
    assert isinstance(solution.bound, Fraction)
    assert solution.bound < solution.cost
    assert "not proved best" in str(solution._repr_html_())
    covered = {pair for option in solution for pair in combinations(option.vars["b"], 2)}
    assert len(covered) == 30 * 29 // 2
    with pytest.raises(coverc.Stopped):
        next(model.solutions(timeout=0.5))


def test_a_list_that_was_cut_short_never_ends(endless: coverc.Model) -> None:
    timed = endless.solutions(timeout=0)
    interrupted = endless.solutions(timeout=PATIENCE)
    with ctrl_c_soon():
        all(interrupted)
    for solutions in timed, timed, interrupted, interrupted:
        with pytest.raises(coverc.Stopped):
            list(solutions)


def test_ctrl_c_stops_a_search_and_spares_the_model(endless: coverc.Model) -> None:
    with ctrl_c_soon():
        endless.count(timeout=PATIENCE)
    assert endless.solve()


def test_a_compile_can_be_stopped() -> None:
    spec = coverc.Spec.from_text(SLOW_TO_COMPILE, limit_scale=1000)
    with ctrl_c_soon():
        spec.compile(timeout=PATIENCE)
    with pytest.raises(coverc.Stopped):
        spec.compile(timeout=0.05)


def test_a_progress_callback_may_end_the_search(endless: coverc.Model) -> None:
    def give_up(progress: coverc.Progress) -> None:
        assert threading.current_thread() is threading.main_thread()
        if progress.nodes > 0:
            raise LookupError

    with pytest.raises(LookupError):
        endless.count(on_progress=give_up, timeout=PATIENCE)


def test_threads_share_a_model(queens: coverc.Model) -> None:
    with ThreadPoolExecutor(4) as pool:
        counts = pool.map(lambda seed: len(list(queens.solutions(seed=seed))), range(8))
    assert list(counts) == [92] * 8
