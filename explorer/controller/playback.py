"""The clock of the timeline. It has no timer: whoever owns one calls `advance`."""

from dataclasses import dataclass

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)

_BEAT_SECONDS = 0.8
_TRANSITION_SECONDS = 0.38
# The first picture after a key press is already on its way, instead of repeating the old one.
_HEAD_START = 0.08


@dataclass
class Playback:
    """transition: 0…1 through the animation from the frame before; 1 at rest. beat: counts the transitions."""

    playing: bool = False
    speed: float = 1.0
    motion: bool = True
    transition: float = 1.0
    beat: int = 0
    _waited: float = 0.0

    @property
    def ticking(self) -> bool:
        return self.playing or self.transition < 1

    @property
    def eased(self) -> float:
        return 1 - (1 - self.transition) ** 3

    def toggle_motion(self) -> None:
        self.motion = not self.motion

    def begin(self, *, animate: bool) -> None:
        """A new step is on screen."""
        self.transition = _HEAD_START if animate and self.motion else 1.0
        self.beat += 1
        self._waited = 0.0

    def advance(self, seconds: float) -> bool:
        """Let time pass, and say whether playing now wants the next step."""
        self.transition = min(1.0, self.transition + seconds * self.speed / _TRANSITION_SECONDS)
        self._waited += seconds * self.speed
        return self.playing and self._waited >= _BEAT_SECONDS
