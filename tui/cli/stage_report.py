"""What `check` says about a stage: how each round scores as it starts, with its solution, and at its knobs' ends."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from engine.level.reading import LevelFile
from engine.wording import counted
from tui.cli.printing import wrapped

if TYPE_CHECKING:
    from engine.campaign.checking import RoundCheck
    from engine.campaign.stage import Round, Score

PLAYS = {"start": "as it starts", "solution": "with its solution", "ends": "with every knob at one end"}


def checked_rounds(file: LevelFile) -> list[RoundCheck]:
    """None for a level that is no stage, which is spared the time that importing the campaign takes."""
    if not file.level.stage:
        return []
    from engine.campaign.checking import check_stage
    from engine.campaign.stage_table import read_stage

    return check_stage(stage) if (stage := read_stage(file)) else []


def stage_lines(checks: list[RoundCheck]) -> Iterator[str]:
    for check in checks:
        told = (f"{_told(check.round, score)} {PLAYS[name]}" for name, score in _scores(check).items() if score)
        title = f"{check.round.title}: " if check.round.title else ""
        yield wrapped(title + ", ".join(told), "Round:    " if title else "Stage:    ")


def stage_json(checks: list[RoundCheck]) -> dict[str, Any]:
    rounds = [
        {"title": check.round.title, **{name: score and _as_json(score) for name, score in _scores(check).items()}}
        for check in checks
    ]
    return {"rounds": rounds} if rounds else {}


def _scores(check: RoundCheck) -> dict[str, Score | None]:
    return {"start": check.start, "solution": check.solution, "ends": check.ends}


def _told(round_: Round, score: Score) -> str:
    has_figure = not (round_.is_right_or_wrong or math.isnan(score.value))
    return counted(score.stars, "star") + (f" ({round_.measure.show(score.value)})" if has_figure else "")


def _as_json(score: Score) -> dict[str, float | None]:
    return {"score": None if math.isnan(score.value) else score.value, "stars": score.stars}
