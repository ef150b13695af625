"""The `compare` command."""

from collections.abc import Iterator, Sequence
from typing import Any

from engine import api
from engine.errors import InputError
from engine.experiment.batch import Result, late_episodes
from engine.experiment.configurations import parse_sweep
from engine.experiment.experiment import Experiment
from engine.wording import counted, plain
from tui.cli import files
from tui.cli.console import progress, say
from tui.cli.flags import Typed, learner_options
from tui.cli.printing import heading, numbers, say_json, settings_line, table, wrapped
from tui.cli.training import framing_of
from tui.export.results import SWEEPS, results_csv, results_svg, view_named
from tui.reports.results import MISSING, table_key, table_row
from tui.reports.verdicts import LEFT_OUT

OUTPUTS = {"svg": files.PICTURE, "csv": files.RESULTS}


def compare(typed: Typed) -> None:
    agents = api.RIVALS if typed["agents"] is None else typed["agents"]
    runs = api.RUNS if typed["runs"] is None else typed["runs"]
    sweeps = _sweeps(typed["sweep"])
    world, averages_all = files.named_world(typed), typed["average"] == "all"
    experiment = api.plan(world, agents, runs, sweeps, typed["threads"], learner_options(typed), typed["curve"])
    files.check_outputs(typed, OUTPUTS)
    # An action's curve is counted only on request, and is then in the JSON and the CSV too.
    is_counted = str(typed["curve"]).startswith("action") and (typed["json"] or typed["csv"])
    curve = typed["curve"] if is_counted else files.choice_for(typed, "curve", "svg")
    view, framing = view_named(experiment.configurations, curve, averages_all), framing_of(typed, "svg", "svg")
    if framing.x_range and view in SWEEPS:
        raise InputError("the x axis of a sweep is its values, so it takes no --x-range; sweep fewer of them")
    experiment.in_brief = not (typed["json"] or typed["csv"] or typed["svg"] or averages_all)
    with progress(experiment.total, "runs") as show:
        experiment.run(show)
    results = experiment.results
    files.write(typed["svg"], lambda: results_svg(results, view, framing))
    files.write(typed["csv"], lambda: results_csv(results))
    if typed["json"]:
        totals = {"seconds": experiment.seconds, "steps": experiment.steps, "runs": runs}
        say_json(totals | {"results": [_document(result) for result in results]})
    else:
        say(*_lines(experiment, averages_all), *files.written(typed, OUTPUTS))


def _sweeps(texts: Sequence[str]) -> dict[str, list[str]]:
    sweeps = dict(map(parse_sweep, texts))
    if len({key.replace("-", "_") for key in sweeps}) < len(texts):
        raise InputError("a key is swept twice; list all its values in one --sweep")
    return sweeps


def _lines(experiment: Experiment, averages_all: bool) -> list[str]:
    results = experiment.results
    rows = [table_row(result, averages_all) | {"moves": _moves(result)} for result in results]
    columns = [name for name in rows[0] if any(row[name] != MISSING for row in rows)]
    notes = ["Moves: the mean length of all the episodes."] if "moves" in columns else []
    notes += [LEFT_OUT] if "diverged" in columns else []
    effort = f"{counted(experiment.steps, 'step')} in {plain(experiment.seconds, 2)} s."
    return [
        heading(results[0].configuration.world.level, f"{counted(experiment.runs, 'run')} each"),
        *_settings(results),
        "",
        *table([columns, *([row[name] for name in columns] for row in rows)]),
        "",
        *map(wrapped, [*table_key(experiment.configurations, averages_all), *notes, effort]),
    ]


def _moves(result: Result) -> str:
    """With a budget in moves, the episodes that every run finished are not all of them."""
    return MISSING if result.settings.steps or result.diverged_runs else plain(result.mean_length.mean())


def _settings(results: Sequence[Result]) -> Iterator[str]:
    """Those that all share, then whatever else a label does not say."""
    in_force = [result.settings.in_force() for result in results]
    shared = {name: value for name, value in in_force[0].items() if all(one.get(name) == value for one in in_force)}
    yield settings_line(shared)
    rest = []
    for result, own in zip(results, in_force, strict=True):
        said = {"agent", *shared, *result.configuration.swept}
        rest.append((result.configuration, settings_line({key: own[key] for key in own if key not in said})))
    for configuration, line in rest:
        # A default can follow a swept rule, as alpha does slip. Then each value gets its line.
        alike = [other for other, other_line in rest if other.name == configuration.name and other_line == line]
        varies = len(alike) < sum(other.name == configuration.name for other, _ in rest)
        if line and (varies or configuration is alike[0]):
            yield f"{configuration.label if varies else configuration.name}: {line}"


def _document(result: Result) -> dict[str, Any]:
    configuration = result.configuration
    greedy = {"mean_return": result.greedy_return, "ci95": result.evaluations.ci95, "finished": result.greedy_finished}
    curve = {"moves" if result.settings.steps else "episodes": result.evaluated_at.tolist()} | {
        key: numbers(values) for key, values in greedy.items()
    }
    return {
        "agent": configuration.settings.agent,
        "label": configuration.label,
        "settings": {**configuration.settings.in_force(), **configuration.swept},
        "mean_return": numbers(result.mean_return),
        "ci95": numbers(result.ci95),
        "mean_length": numbers(result.mean_length),
        "reaches_goal": result.reaches_goal,
        "solved": result.solved,
        "unsolved_seeds": result.unsolved_seeds,
        "best_return": numbers(result.best_return),
        "late": {
            "episodes": None if result.settings.steps else late_episodes(configuration.settings.episodes),
            "mean_return": numbers(result.late.mean),
            "ci95": numbers(result.late.ci95),
        },
        "overall": {
            "mean_return": numbers(result.overall.mean),
            "ci95": numbers(result.overall.ci95),
            "rms_error": numbers(result.overall_evaluation.mean) if result.settings.predicts else None,
        },
        "total_reward": numbers(result.total_reward),
        "total_reward_ci95": numbers(result.total.ci95),
        "diverged": result.diverged,
        "by_move": _by_move(result) if result.settings.steps else None,
        "action_share": numbers(result.choices.mean) if result.choice else None,
        **({"rms_error": numbers(result.rms_error)} if configuration.settings.predicts else {"greedy": curve}),
    }


def _by_move(result: Result) -> dict[str, Any]:
    rewards = result.rewards_so_far
    means = {"cumulative_reward": rewards.mean, "ci95": rewards.ci95, "episodes": result.episodes_so_far.mean}
    return {"moves": result.marks.tolist()} | {key: numbers(values) for key, values in means.items()}
