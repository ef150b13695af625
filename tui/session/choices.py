"""Telling the settings that the user chose from those that follow the level."""

from contextlib import suppress

from engine.errors import InputError
from engine.level.level import Level
from engine.options import Value
from engine.settings import Options, Settings, fit
from engine.world.world import World


def chosen_options(world: World, settings: Settings) -> Options:
    """For a run that does not say what was typed: the options that its level and the defaults would not give."""
    chosen = settings.in_force()
    for name in settings.in_force():
        others = {other: value for other, value in chosen.items() if other != name}
        with suppress(InputError):  # the level's own value does not go with the others
            if fit(world, others).in_force() == settings.in_force():
                chosen = others
    return chosen


def overruled(typed: Options, old: Level, new: Level) -> list[str]:
    """The settings that an edit to the level changed in vain, since the user's own choice comes first."""
    before, after = _settings_in(old), _settings_in(new)
    return [name for name in typed if after.get(name) not in (None, before.get(name), typed[name])]


def _settings_in(level: Level) -> dict[str, Value | None]:
    return {"gamma": level.gamma, **level.learner}
