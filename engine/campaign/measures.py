"""What a stage can be scored on."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.experiment.batch import Result, late_episodes
from engine.wording import counted


@dataclass(frozen=True)
class Measure:
    of: Callable[[Result], float]
    words: str  # with `{value}`, and `{episodes}` or `{late}`
    form: str = ".1f"
    lower_is_better: bool = False
    predicts: bool | None = None  # whether it is for predictions alone, for control alone, or for either

    @property
    def is_share(self) -> bool:
        return self.form.endswith("%")

    def show(self, value: float) -> str:
        """A share reads 100% only if it is."""
        text = format(value, "z" + self.form)
        return "99%" if text == "100%" and value < 1 else text

    def meets(self, value: float, threshold: float) -> bool:
        """Judged as shown, so that a score which reads the same as its target has met it."""
        value, threshold = (float(self.show(number).removesuffix("%")) for number in (value, threshold))
        return value <= threshold if self.lower_is_better else value >= threshold

    def phrase(self, value: str, episodes: int) -> str:
        return self.words.format(
            value=value, episodes=counted(episodes, "episode"), late=f"{late_episodes(episodes):,}"
        )


MEASURES = {
    "solved": Measure(lambda result: result.solved, "{value} of runs solved after {episodes}", ".0%", predicts=False),
    "reaches-goal": Measure(
        lambda result: result.reaches_goal, "{value} of runs reaching the goal after {episodes}", ".0%", predicts=False
    ),
    "return": Measure(lambda result: float(result.mean_return.mean()), "a mean return of {value} over {episodes}"),
    "late-return": Measure(
        lambda result: float(result.late.mean), "a mean return of {value} over the last {late} of {episodes}"
    ),
    "length": Measure(
        lambda result: float(result.mean_length.mean()),
        "a mean of {value} moves an episode over {episodes}",
        lower_is_better=True,
    ),
    "error": Measure(
        lambda result: float(result.evaluations.mean[-1]),
        "an RMS error of {value} after {episodes}",
        ".3f",
        lower_is_better=True,
        predicts=True,
    ),
}
