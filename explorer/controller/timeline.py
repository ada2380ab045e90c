"""Where each lab stands in its run. Moving is no edit and reruns nothing."""

from collections.abc import Callable, Mapping

from explorer.controller.live_run import LiveRun
from explorer.controller.playback import Playback
from explorer.labs.registry import lab_named
from explorer.model.document import END


class Timeline:
    """current: gives the current lab's name and run."""

    def __init__(
        self, current: Callable[[], tuple[str, LiveRun]], on_move: Callable[[], None], places: Mapping[str, int]
    ) -> None:
        self._current, self._on_move = current, on_move
        self.places = dict(places)
        self.playback = Playback()

    @property
    def _run(self) -> LiveRun:
        return self._current()[1]

    @property
    def place(self) -> int:
        lab = self._current()[0]
        return self.places.get(lab, lab_named(lab).first_place)

    @property
    def step(self) -> int:
        return self._run.scene.step if self._run.scene else 0

    @property
    def length(self) -> int:
        return self._run.scene.trace.length if self._run.scene else 1

    @property
    def has_next(self) -> bool:
        return self._run.running or self.step < self.length - 1

    @property
    def has_previous(self) -> bool:
        return self.step > 0

    def go_to(self, step: int, *, animate: bool = True) -> None:
        self._stand_at(step - (self._run.scene.trace.opening if self._run.scene else 0), animate)

    def step_by(self, steps: int) -> None:
        """Counts from the place asked for, so that a key pressed before its step is computed is not lost."""
        self.playback.playing = False
        if steps > 0 and self._run.running:
            self._stand_at(min(END, self.place + steps), animate=True)
        elif self.has_next if steps > 0 else self.has_previous:
            self.go_to(max(0, min(self.step + steps, self.length - 1)))

    def jump(self, *, to_end: bool) -> None:
        self.playback.playing = False
        if to_end:
            self._stand_at(END, animate=True)
        else:
            self.go_to(0)

    def play_through(self) -> None:
        """With motion turned off, go straight to the end."""
        if self.playback.motion:
            self.playback.playing = True
        else:
            self.jump(to_end=True)

    def toggle_play(self) -> None:
        self.playback.playing = not self.playback.playing
        if not self.playback.playing:
            self._on_move()
        elif self.has_next:
            self._play_on()
        else:
            self.go_to(0)

    def advance(self, seconds: float) -> None:
        if self.playback.advance(seconds) and self.step < self.length - 1:
            self._play_on()

    def _play_on(self) -> None:
        stride = lab_named(self._current()[0]).stride(self._run.scene) if self._run.scene else 1
        self.go_to(min(self.step + stride, max(1, self.length - 1)))

    def _stand_at(self, place: int, animate: bool) -> None:
        self.places[self._current()[0]] = place
        self.playback.begin(animate=animate)
        self._on_move()
