"""From a table's updates to the rule that they follow, or to the mistake that they show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.algorithms.registry import Learns
from engine.homework.evidence import Evidence
from engine.homework.fitting import (
    FEWEST_FOR_A_SCHEDULE,
    TAKEN,
    USUAL,
    Fit,
    Fitter,
    Schedule,
    implied_epsilons,
    is_a_mean_under_falling_epsilon,
    is_some_next_value,
    shortest_between,
    textbook,
)
from engine.homework.mistakes import SLIPS
from engine.wording import plain

DRAWN_TWICE = (
    "The target uses one next action, but the agent then takes another. SARSA draws the next action once, and takes it."
)
IGNORES_DONE = (
    "The target looks ahead on the move that ends the episode, where nothing lies ahead: it should be r alone."
)
WRONG_ENDING = "The move that ends the episode is not learnt like the others, as Q + α × (r − Q)."
ROUNDS = "Each value is rounded as it is stored, so small updates are lost. Round only what is printed."
NO_FIT = "No usual rule gives this update, and it shows none of the usual mistakes."


@dataclass(frozen=True)
class Diagnosis:
    fits: Sequence[Fit]  # the right rules that the updates follow; none if they are wrong
    actual: Fit | None = None  # what they do follow, which tells each one's α
    intended: Fit | None = None  # what to compare them with
    mistake: str | None = None
    text: str = ""
    clue: str = ""

    @classmethod
    def right(cls, fits: Sequence[Fit]) -> "Diagnosis":
        return cls(fits, fits[0], fits[0])

    def but(self, mistake: str, text: str, clue: str = "", **intended: object) -> "Diagnosis":
        assert self.intended is not None
        changed = replace(self.intended, **intended)  # type: ignore[arg-type]
        return replace(self, intended=changed, mistake=mistake, text=text, clue=clue)

    def follows(self, learns: Learns) -> bool:
        return any(fit.lookahead.learns is learns for fit in self.fits)


def right_fits(fitter: Fitter) -> list[Fit]:
    fits = fitter.fits()
    if not fits or fits[0].schedule is not Schedule.CONSTANT:
        loose = fitter.loose_fit(Learns.OWN_POLICY_ON_AVERAGE, is_a_mean_under_falling_epsilon)
        fits = [loose] if loose else fits
    return fits


def diagnose(seen: Evidence, numbers: Sequence[float], wanted: Learns | None) -> Diagnosis:
    """`wanted` only decides what a mistake is compared with."""
    fitter = Fitter(seen, numbers)
    if fits := right_fits(fitter):
        # A varying α or ε can make up for a mistake by chance, so a simpler wrong formula comes first.
        is_plain = len(seen) < FEWEST_FOR_A_SCHEDULE or (fits[0].alpha is not None and fits[0].lookahead.of)
        slip = None if is_plain else _slip(fitter, wanted)
        if slip and slip.actual and slip.actual.lookahead.of and slip.actual.schedule < max(fits[0].schedule, 1):
            return slip
        return Diagnosis.right(sorted(fits, key=lambda fit: fit.lookahead.learns is not wanted))
    if len(seen) < FEWEST_FOR_A_SCHEDULE:
        return Diagnosis(())
    going_on = seen[~seen["ended"]]
    before_the_end = Fitter(going_on, numbers) if FEWEST_FOR_A_SCHEDULE <= len(going_on) < len(seen) else None
    if before_the_end and (fits := right_fits(before_the_end)):
        return _wrong_at_the_end(seen[seen["ended"]], fits[0])
    for one in filter(None, (fitter, before_the_end)):
        if found := _slip(one, wanted):
            return found
    return _unexplained(fitter, wanted)


def _slip(fitter: Fitter, wanted: Learns | None) -> Diagnosis | None:
    lookaheads = sorted(USUAL.values(), key=lambda one: one.learns is not wanted)
    fits = fitter.fits([slip.formula for slip in SLIPS], lookaheads)
    if not (fits and fits[0].alpha) and (fit := fitter.loose_fit(Learns.OWN_POLICY, is_some_next_value)):
        return Diagnosis((), fit, replace(fit, lookahead=TAKEN), "next-action-drawn-twice", DRAWN_TWICE)
    if not fits:
        return None
    slip = next(slip for slip in SLIPS if slip.formula is fits[0].formula)
    return Diagnosis((), fits[0], replace(fits[0], formula=textbook), slip.name, slip.text, slip.clue)


def _wrong_at_the_end(endings: Evidence, fit: Fit) -> Diagnosis:
    rows = endings["next_row"]
    looks_ahead = bool(np.nan_to_num(rows).any())
    if fit.alpha is not None:
        ahead, give = fit.implied_ahead(endings)
        looks_ahead &= bool(((rows.min(axis=1) <= ahead + give) & (ahead - give <= rows.max(axis=1))).all())
    name, text = ("ignores-done", IGNORES_DONE) if looks_ahead else ("wrong-ending", WRONG_ENDING)
    return Diagnosis((), fit, fit, name, text)


def _unexplained(fitter: Fitter, wanted: Learns | None) -> Diagnosis:
    """It is compared with the rule that explains most of its updates."""
    sample = fitter.seen[:256]
    lookaheads = [USUAL[wanted]] if wanted else USUAL.values()
    tried = [replace(fit, lookahead=one) for fit in fitter.constants() for one in lookaheads]
    nearest = min(tried, key=lambda fit: int(fit.misses(sample, fit.alpha or 0).sum()))
    if len(fitter.seen) >= 10 * FEWEST_FOR_A_SCHEDULE and (fitter.seen["new"] == fitter.seen["new"].round(5)).all():
        return Diagnosis((), nearest, nearest, "rounds-values", ROUNDS, r"round\(")
    return Diagnosis((), nearest, nearest, "no-rule-fits", NO_FIT)


def constant_epsilon(seen: Evidence, fit: Fit) -> float | None:
    low, high = implied_epsilons(seen, fit)
    return shortest_between(low.max(), high.min()) if low.max() <= high.min() else None


def against(diagnosis: Diagnosis, wanted: Learns) -> Diagnosis:
    """A right rule is still a mistake if another was asked for."""
    if not diagnosis.fits or diagnosis.mistake or diagnosis.follows(wanted):
        return diagnosis
    found, asked = diagnosis.fits[0].lookahead, USUAL[wanted]
    uses = {
        Learns.BEST_POLICY: "the max of the next values",
        Learns.OWN_POLICY: "the value of the next action really taken",
        Learns.OWN_POLICY_ON_AVERAGE: "the mean of the next values under the policy",
    }
    names = {
        (Learns.BEST_POLICY, Learns.OWN_POLICY): "max-for-next-action",
        (Learns.OWN_POLICY, Learns.BEST_POLICY): "next-action-for-max",
    }
    text = (
        f"The target uses {uses[found.learns]}, which makes it {found.rule.title}. "
        f"{asked.rule.title} uses {uses[wanted]}."
    )
    clue = r"max\(" if found.learns is Learns.BEST_POLICY else ""
    return diagnosis.but(names.get((found.learns, wanted), "other-rule"), text, clue, lookahead=asked)


def with_settings(diagnosis: Diagnosis, alphas: Sequence[float], gammas: Sequence[float]) -> Diagnosis:
    """Holds a right rule to the α and γ that it was given. Either list is empty where nothing is to be held."""
    if not diagnosis.fits or diagnosis.mistake:
        return diagnosis
    alpha, gamma = diagnosis.fits[0].alpha, diagnosis.fits[0].gamma
    has_alpha, has_gamma = alpha is None or not alphas or is_among(alpha, alphas), not gammas or is_among(gamma, gammas)
    if not has_alpha and not has_gamma and is_among(gamma, alphas) and is_among(alpha or 0, gammas):
        text = f"α and γ have changed places: the step size is {plain(alpha or 0)} and the discount is {plain(gamma)}."
        return diagnosis.but("alpha-gamma-swapped", text, alpha=gamma, gamma=alpha)
    if not has_gamma and gamma == 1:
        text = f"The next value is not discounted, although gamma is {plain(gammas[0])}."
        return diagnosis.but("no-discount", text, gamma=gammas[0])
    if not has_gamma:
        text = f"The update discounts by {plain(gamma)}, although gamma is {plain(gammas[0])}."
        return diagnosis.but("hard-coded-gamma", text, gamma=gammas[0])
    if not has_alpha and alpha == 1:
        text = f"The value is replaced by its target, although alpha is {plain(alphas[0])}."
        return diagnosis.but("no-step-size", text, alpha=alphas[0])
    if not has_alpha:
        text = f"The update's step size is {plain(alpha or 0)}, although alpha is {plain(alphas[0])}."
        return diagnosis.but("hard-coded-alpha", text, alpha=alphas[0])
    return diagnosis


def is_among(number: float, others: Sequence[float]) -> bool:
    return bool(np.isclose(number, others, rtol=1e-4, atol=0).any())
