from types import SimpleNamespace

import pytest

from tui.widgets.clock import FrameClock


@pytest.fixture
def frames_at(monkeypatch):
    """Runs a clock for 100 ms that is ticked every millisecond, and gives the times of its frames."""

    def run(events):
        now, frames = 0, []
        monkeypatch.setattr("tui.widgets.clock.time", SimpleNamespace(monotonic=lambda: 1 + now / 1000))
        clock = FrameClock(lambda: frames.append(now), lambda: None, lambda: False, lambda _: None)
        for now in range(100):
            if now in events:
                events[now](clock)
            clock._tick()
        return frames

    return run


async def test_a_frame_comes_soon_after_a_key_but_a_flood_of_keys_cannot_crowd_them(frames_at):
    assert frames_at({})[:3] == [0, 9, 25]
    assert frames_at({20: FrameClock.wake})[:3] == [0, 9, 20]
    assert frames_at(dict.fromkeys(range(100), FrameClock.wake))[:4] == [0, 9, 18, 27]
