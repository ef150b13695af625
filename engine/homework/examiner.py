"""Following one table: its rule so far, its first mistake, and the working of each update."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.algorithms.registry import Learns
from engine.arrays import Bools
from engine.homework import diagnosing, source
from engine.homework.choices import Choices
from engine.homework.diagnosing import Diagnosis, is_among
from engine.homework.evidence import UNKNOWN, Block, Evidence, TableLog, Transition, firm_updates, is_firm
from engine.homework.fitting import FEWEST_FOR_A_SCHEDULE, Fit, Fitter, Schedule, slack
from engine.homework.mistakes import Mistake
from engine.homework.source import Place
from engine.homework.strays import stray_mistake
from engine.homework.tables import Spaces
from engine.homework.variables import ALPHA, GAMMA
from engine.wording import plain

# The first updates are kept, so that a rule has to fit them as well as the latest.
OPENING = 1500
# α is shown for an update only where the update pins it down this closely.
SHARP = 1e-3
CUT_AS_END = "It takes the step limit for the end of the episode. Only `terminated` should stop it looking ahead."
OWN_REWARD = "It learns from rewards of its own, not the environment's."

WORKING = np.dtype([("alpha", float), ("ahead", float), ("reward", float), ("differs", bool)])


@dataclass(frozen=True)
class Inference:
    """What is known of one table."""

    table: str
    updates: int = 0
    rules: tuple[Learns, ...] = ()  # those that every update follows
    compared: Learns | None = None  # the rule that the working is that of
    alpha: float | None = None  # if it is constant
    schedule: str = ""  # in words, if not
    gamma: float | None = None
    mistake: Mistake | None = None
    notes: tuple[str, ...] = ()


class Examiner:
    def __init__(self, name: str, values: Sequence[float], spaces: Spaces, wanted: Learns | None) -> None:
        self.log, self.inference = TableLog(values, spaces), Inference(name)
        self.shares: Sequence[tuple[str, float]] = ()  # the script's variables, at its first update
        self.is_whole = self.was_rewarded = self.was_rewarded_on_the_way = False
        self._wanted, self._choices = wanted, Choices(spaces.actions)
        self._opening: Evidence | None = None
        self._diagnosis, self._has_own_reward = Diagnosis(()), False
        self._place: Place | None = None

    def examine(self, moves: list[Transition], first_step: int, coming: Transition | None) -> tuple[Block, Evidence]:
        """Returns the moves, and their WORKING, whose α is NaN where an update cannot be worked out."""
        block = self.log.enter(moves, first_step, coming)
        seen = block.evidence
        changed = np.nan_to_num(seen["new"]) != np.nan_to_num(seen["old"])
        learns = np.isin(seen["episode"], seen["episode"][changed])
        self.was_rewarded |= bool(seen["reward"].any())
        self.was_rewarded_on_the_way |= bool(seen["reward"][~seen["ended"]].any())
        self._place = self._place or next(filter(None, block.places), None)
        self._update(updates=self.inference.updates + int(changed.sum()))
        with np.errstate(all="ignore"):
            self._choices.add(seen[learns])
            if block.strays:
                self._blame(stray_mistake(block, self.log.tries))
            elif not self.inference.mistake or self.inference.rules:
                self._diagnose(firm_updates(seen))
            working = self._working(self._as_learnt(seen), changed)
            if not self.inference.mistake or self.inference.rules:
                self._find_mistake(block, working, changed, learns)
        return block, working

    def finish(self, file: str) -> None:
        if self.is_whole and self.inference.updates and not self.inference.rules:
            self._blame(Mistake.at(*WHOLE_NUMBERS, self._place))
        if mistake := self._choices.mistake(self._place.file if self._place else file):
            self._blame(mistake)

    def _update(self, **known: object) -> None:
        self.inference = replace(self.inference, **known)  # type: ignore[arg-type]

    def _blame(self, mistake: Mistake, rules: tuple[Learns, ...] = ()) -> None:
        """Following another sound rule gives way to a real mistake, and otherwise the first one stands."""
        if not self.inference.mistake or (self.inference.rules and not rules):
            self._update(mistake=mistake, rules=rules)

    def _note(self, note: str) -> None:
        self._update(notes=tuple(dict.fromkeys([*self.inference.notes, note])))

    def _as_learnt(self, seen: Evidence, has_own_reward: bool = False) -> Evidence:
        if not (self._has_own_reward or has_own_reward):
            return seen
        seen = seen.copy()
        seen["reward"] = np.where(np.isnan(seen["own_reward"]), seen["reward"], seen["own_reward"])
        return seen

    def _diagnose(self, latest: Evidence) -> None:
        if not len(latest):
            return
        is_settled = self._opening is not None and len(self._opening) >= OPENING
        seen = latest if self._opening is None else np.concatenate([self._opening, latest])
        self._opening, fits = seen[:OPENING], self._diagnosis.fits
        if is_settled and fits and all(map(Fitter(self._as_learnt(seen), ()).still_fits, fits)):
            return
        numbers = [number for _, number in self.shares] + (source.shares_in(self._place.file) if self._place else [])
        numbers = [*(number for name, number in self.shares if GAMMA.fullmatch(name)), *numbers]
        wanted = self._wanted or (Learns.OWN_POLICY if self._place and source.claims_sarsa(self._place) else None)
        diagnosis = diagnosing.diagnose(self._as_learnt(seen), numbers, wanted)
        if not diagnosis.fits and not self._has_own_reward and _is_shaped(seen):
            shaped = diagnosing.diagnose(self._as_learnt(seen, True), numbers, wanted)
            if shaped.actual and shaped.mistake != "no-rule-fits":
                diagnosis, self._has_own_reward = shaped, True
                self._note(OWN_REWARD)
        if diagnosis.fits and not (len(seen) >= FEWEST_FOR_A_SCHEDULE and diagnosis.fits[0].ahead(seen).any()):
            diagnosis = Diagnosis(())  # too little has happened to tell γ
        diagnosis = self._with_settings(diagnosis)
        sound = () if diagnosis.mistake else tuple(dict.fromkeys(fit.lookahead.learns for fit in diagnosis.fits))
        self._diagnosis = diagnosis = diagnosing.against(diagnosis, wanted) if wanted else diagnosis
        self._update(rules=sound, mistake=self.inference.mistake if sound else None)
        if (actual := diagnosis.actual) and (intended := diagnosis.intended):
            schedule = _in_words(actual, self._as_learnt(seen))
            self._update(
                compared=intended.lookahead.learns, alpha=intended.alpha, gamma=intended.gamma, schedule=schedule
            )

    def _with_settings(self, diagnosis: Diagnosis) -> Diagnosis:
        """A variable called alpha or gamma is binding, unless the number in use has another name."""
        named = [[number for name, number in self.shares if one.fullmatch(name)] for one in (ALPHA, GAMMA)]
        if diagnosis.mistake == "no-rule-fits" and diagnosis.intended and all(one and one[0] for one in named):
            meant = replace(diagnosis.intended, alpha=named[0][0], gamma=named[1][0])
            return replace(diagnosis, actual=meant, intended=meant)
        if not diagnosis.fits:
            return diagnosis
        alpha, gamma = diagnosis.fits[0].alpha or 0, diagnosis.fits[0].gamma
        others = [number for name, number in self.shares if _could_be_either(name, number)]
        alphas, gammas = (
            [] if is_among(used, others) else own for used, own in zip((alpha, gamma), named, strict=True)
        )
        return diagnosing.with_settings(diagnosis, alphas, gammas)

    def _working(self, seen: Evidence, changed: Bools) -> Evidence:
        working, (actual, intended) = np.zeros(len(seen), WORKING), (self._diagnosis.actual, self._diagnosis.intended)
        working["alpha"], working["reward"] = np.nan, seen["reward"]
        if actual is None or intended is None:
            return working
        firm, seen = is_firm(seen), seen.copy()
        for name in ("old", "new", "next_row"):  # an entry that a dict lacks is most likely 0
            seen[name] = np.where(np.isnan(seen[name]), 0.0, seen[name])
        low, high = actual.alphas(seen)
        implied = np.where((high - low < SHARP * high) & (low <= 1), (low + high) / 2, np.nan)
        alpha = implied if intended.alpha is None else np.full(len(seen), intended.alpha)
        misses = intended.misses(seen, alpha)
        working["differs"] = misses & firm & changed & (np.isfinite(alpha) | (seen["ended"] & ~(low <= 1)))
        is_shown = ~misses | working["differs"]
        working["alpha"], working["ahead"] = np.where(is_shown, alpha, np.nan), intended.ahead(seen)
        cut = changed & ~seen["ended"] & (seen["next_action"] == UNKNOWN) & misses
        seen["ended"] = True
        if (cut & ~intended.misses(seen, alpha) & (seen["next_row"] != 0).all(axis=1)).any():
            self._note(CUT_AS_END)
        return working

    def _find_mistake(self, block: Block, working: Evidence, changed: Bools, learns: Bools) -> None:
        diagnosis, seen = self._diagnosis, self._as_learnt(block.evidence)
        if diagnosis.intended is None:
            return
        if diagnosis.mistake and changed.any():
            name, text = diagnosis.mistake, diagnosis.text
            if self.is_whole and not self.inference.rules:
                name, text = WHOLE_NUMBERS
            suspects = (
                working["differs"] if working["differs"].any() else changed & (seen["ended"] | ~seen["ended"].any())
            )
            at = int((suspects if suspects.any() else changed).argmax())
            mistake = Mistake.at(name, text, block.places[at] or self._place, diagnosis.clue)
            example = _example(seen[at], working[at], diagnosis.intended)
            self._blame(replace(mistake, step=int(seen["step"][at]), example=example), self.inference.rules)
        elif diagnosis.mistake or self._has_own_reward:  # whose own reward is not seen where nothing is stored
            return
        elif (skipped := _skipped(seen, working, diagnosis.intended) & learns & ~changed).any():
            at = int(skipped.argmax())
            name, text = LAST_MOVE_SKIPPED if seen["ended"][skipped].all() else MOVE_SKIPPED
            name, text = WHOLE_NUMBERS if self.is_whole else (name, text)
            example = _example(seen[at], working[at], diagnosis.intended)
            self._blame(replace(Mistake.at(name, text, self._place), step=int(seen["step"][at]), example=example))


WHOLE_NUMBERS = "integer-table", "The table holds whole numbers only, so each update is cut short. Make it of floats."
LAST_MOVE_SKIPPED = (
    "last-move-skipped",
    "The move that ends an episode is not learnt from. Update before leaving the loop, with the reward as the target.",
)
MOVE_SKIPPED = "move-skipped", "This move was not learnt from, although its TD error is not 0."


def _could_be_either(name: str, number: float) -> bool:
    """Counters, flags and rewards are often 1 by chance."""
    return number < 1 and not ALPHA.fullmatch(name) and not GAMMA.fullmatch(name)


def _is_shaped(seen: Evidence) -> bool:
    """Whether the script's own reward differs from the environment's, and depends on the move alone."""
    seen = seen[np.isfinite(seen["own_reward"])]
    moves = np.column_stack([seen[name] for name in ("state", "action", "next_state", "reward", "own_reward")])
    is_of_the_move = len(np.unique(moves, axis=0)) == len(np.unique(moves[:, :-1], axis=0))
    return is_of_the_move and bool((seen["own_reward"] != seen["reward"]).any())


def _skipped(seen: Evidence, working: Evidence, fit: Fit) -> Bools:
    """Moves whose update would have been plain to see, even with the smallest α in use."""
    alpha = fit.alpha or np.min(working["alpha"], initial=1.0, where=working["alpha"] > 0) / 100
    errors = seen["reward"] + fit.gamma * fit.ahead(seen) - seen["old"]
    return np.asarray(is_firm(seen) & (alpha * np.abs(errors) > 10 * slack(seen)))


def _in_words(fit: Fit, seen: Evidence) -> str:
    if fit.schedule is Schedule.CONSTANT:
        return ""
    if not fit.misses(seen, 1 / seen["tries"]).any():
        return "1/n"
    return "set for each episode" if fit.schedule is Schedule.BY_EPISODE else "falling"


def _example(move: np.void, working: np.void, fit: Fit) -> str:
    old, new = plain(move["old"], 6), plain(move["new"], 6)
    told = f"Q[{move['state']}, {move['action']}] " + (f"stayed {old}" if old == new else f"went from {old} to {new}")
    right = move["old"] + working["alpha"] * (move["reward"] + fit.gamma * working["ahead"] - move["old"])
    return (
        f"{told}, where {fit.lookahead.rule.title} gives {plain(right, 6)}"
        if working["differs"] and right == right
        else told
    )
