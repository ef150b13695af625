"""Reading and checking a level's `[stage]` table."""

from dataclasses import replace
from itertools import pairwise

from engine.campaign.attempt import Attempt, Setup
from engine.campaign.challenges import CHALLENGES, Challenge
from engine.campaign.challenges.teach import Teach
from engine.campaign.challenges.tune import Tune
from engine.campaign.measures import MEASURES, Ask, Measure
from engine.campaign.progress import MOST_STARS
from engine.campaign.stage import Round, Stage
from engine.campaign.table import EXAMPLES, StageTable, as_prose, flattened
from engine.campaign.words import WORDS
from engine.level.level import THINGS, Level
from engine.level.reading import LevelFile, with_rule
from engine.settings import Settings
from engine.world.world import World

DEFAULT_RUNS, MOST_RUNS = 400, 100_000
LONGEST_HEAD_START = 5_000
SHOWN_BY_DEFAULT = ("q-values", "arrows", "update", "settings")
SHOWABLE = ("rewards", "values", *SHOWN_BY_DEFAULT)
STAGE_ONLY = ("act", "rounds")


def read_stage(file: LevelFile) -> Stage | None:
    """`None` for a level without the table. Every setting of the knobs is checked here, so none can fail later."""
    if not file.level.stage:
        return None
    table = StageTable(file)
    table.refuse_unknown("stage key", table.own, EXAMPLES)
    titles = table.get("rounds", dict, {})
    if not all(isinstance(keys, dict) for keys in titles.values()):
        raise table.misspelt("rounds")
    rounds = tuple(_round(StageTable(file, title)) for title in titles or [None])
    return Stage(table.prose("act", ""), table.prose("briefing"), table.prose("lesson"), rounds)


def _round(table: StageTable) -> Round:
    if table.round is not None:
        table.refuse_unknown("round key", table.own, (key for key in EXAMPLES if key not in STAGE_ONLY))
    level, measure = _level(table), _measure(table)
    challenges = tuple(challenge for kind in CHALLENGES if (challenge := kind.read(table, level)))
    if not challenges:
        raise table.error(f"the stage has no knobs, pieces, drive or suspects; add a line such as {EXAMPLES['knobs']}")
    with table.at("knobs"):
        start = Setup(level, Attempt())
        settings = start.settings
    tune = next((challenge for challenge in challenges if isinstance(challenge, Tune)), None)
    for one in tune.every_setting(table, start) if tune else [settings]:
        _check_learner(table, one, measure, challenges)
    words, show = table.texts("words"), table.texts("show", SHOWN_BY_DEFAULT)
    table.refuse_unknown("word", words, WORDS, "words")
    table.refuse_unknown("thing to show", show, SHOWABLE, "show")
    unsolved = Round(
        title=as_prose(table.round or ""),
        briefing=table.prose("briefing"),
        task=table.prose("task", ""),
        watch=table.prose("watch", ""),
        hints=table.texts("hints"),
        lesson=table.prose("lesson"),
        words=words,
        show=show,
        fog=table.get("fog", bool, False),
        predict=table.get("predict", bool, False),
        level=level,
        head_start=table.count("after", 0, min(LONGEST_HEAD_START, settings.episodes), 0),
        challenges=challenges,
        measure=measure,
        ask=_ask(table, level),
        stars=_stars(table, measure),
        runs=table.count("runs", 1, MOST_RUNS, DEFAULT_RUNS),
        episodes=settings.episodes,
        solution=Attempt(),
    )
    return replace(unsolved, solution=_solution(table, unsolved, start.world))


def _level(table: StageTable) -> Level:
    """A level knows coins, keys, doors and monsters only if it has some, so those to be placed are added."""
    things = {symbol: THINGS[symbol] for symbol in table.get("pieces", dict, {}) if symbol in THINGS}
    level = table.file.level
    if things.keys() - level.tiles.keys():
        level = replace(level, tiles={**things, **level.tiles})
    for key, value in flattened(table.get("set", dict, {})).items():
        with table.at("set", *key.split(".")):
            level = with_rule(level, key, str(value))
    return level


def _measure(table: StageTable) -> Measure:
    name = table.get("measure", str)
    table.refuse_unknown("measure", [name], MEASURES, "measure")
    if (key := MEASURES[name].needs_key) and key not in table.given:
        raise table.error(f"{name} needs a line such as {EXAMPLES[key]}", "measure")
    return MEASURES[name]


def _check_learner(table: StageTable, settings: Settings, measure: Measure, challenges: tuple[Challenge, ...]) -> None:
    is_driven = any(isinstance(challenge, Teach) for challenge in challenges)
    if settings.plans and (measure.needs_runs or is_driven):
        raise table.error(f"{settings.agent} plays no episodes to score; choose an agent that learns", "knobs")
    if settings.steps:
        raise table.error("a stage counts its budget in episodes; set episodes in [learner], in place of steps")
    if settings.predicts and is_driven:
        raise table.error(f"{settings.title} follows a fixed policy, so it cannot be taught another", "drive")
    if measure.predicts not in (None, settings.predicts):
        raise table.error(f"{settings.title} cannot be scored this way; choose return or length", "measure")


def _ask(table: StageTable, level: Level) -> Ask:
    given = table.get("ask", dict, {})
    table.refuse_unknown("thing to ask", given, Ask._fields, "ask")
    for name, symbols in given.items():
        if not isinstance(symbols, str):
            raise table.misspelt("ask")
        table.refuse_unknown("tile", symbols, level.tiles, "ask", name)
    return Ask(**given)


def _stars(table: StageTable, measure: Measure) -> tuple[float, ...]:
    if measure.needs_key == "suspects":
        return (1.0,) * MOST_STARS
    stars = table.get("stars", list)
    if len(stars) != MOST_STARS or not all(type(star) in (int, float) and abs(star) < 1e300 for star in stars):
        raise table.error(f"stars needs three numbers, as in {EXAMPLES['stars']}", "stars")
    if measure.is_share and not all(0 <= star <= 1 for star in stars):
        raise table.error("a share of runs is a number from 0 to 1; write 90% as 0.9", "stars")
    if any(measure.meets(easier, harder) for easier, harder in pairwise(stars)):
        order = "lower" if measure.lower_is_better else "higher"
        shown = ", ".join(map(measure.show, stars))
        raise table.error(f"each threshold must be {order} than the one before; these read {shown}", "stars")
    return tuple(map(float, stars))


def _solution(table: StageTable, unsolved: Round, world: World) -> Attempt:
    """Each challenge has a key of its own, and the keys that are left are knobs."""
    given, attempt = table.get("solution", dict), Attempt()
    answers = [challenge.ANSWER for challenge in unsolved.challenges]
    knobs = {key: value for key, value in given.items() if key not in answers}
    if not unsolved.challenge(Tune):
        table.refuse_unknown("part of the solution", knobs, answers, "solution")
    for challenge in unsolved.challenges:
        if challenge.ANSWER and challenge.ANSWER not in given:
            raise table.error(f"the solution needs a value for {challenge.ANSWER}", "solution")
        with table.at("solution", challenge.ANSWER):
            attempt = challenge.solved(
                unsolved.setup(attempt, world), given[challenge.ANSWER] if challenge.ANSWER else knobs
            )
            _ = unsolved.setup(attempt, world).settings
    return attempt
