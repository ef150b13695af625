"""A round's briefing, and the words that can be looked up."""

from collections.abc import Iterable

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from engine.campaign.challenges import Tune, WorkOut
from engine.campaign.stage import Round
from engine.campaign.words import WORDS, words_in
from tui.screens.campaign.stages import LoadedStage
from tui.widgets.dialogs import Dialog, Prose

WORD_STYLE = "$secondary bold"


def marked(text: str, new: Iterable[str]) -> Content:
    content, names = Content(text), set(new)
    for name, start, end in words_in(text):
        content = content.stylize(f"{WORD_STYLE} underline", start, end) if name in names else content
    return content


def briefing_of(loaded: LoadedStage, round_: Round) -> Content:
    """A new word is defined here if it is used here or names the score. The others arrive with the play."""
    stage = loaded.stage
    opening = [stage.briefing] if round_ is stage.rounds[0] and stage.briefing != round_.briefing else []
    named = f"Round {stage.rounds.index(round_) + 1}: {round_.title}. " if round_.title else ""
    title = Content.styled(named, "$primary bold")
    used = {name for name, _, _ in words_in(" ".join([*opening, round_.briefing, round_.measure.label]))}
    meanings = [
        Content.assemble((f"{WORDS[name].title}: ", WORD_STYLE), (WORDS[name].meaning, "$muted"))
        for name in round_.words
        if name in used
    ]
    parts = [*(marked(text, round_.words) for text in opening), title + marked(round_.briefing, round_.words)]
    return Content("\n\n").join([*parts, *([Content("\n").join(meanings)] if meanings else [])])


def invitation(round_: Round, doing: str) -> Content:
    """It follows the briefing, until the round is begun."""
    press = f"\n▶ Press enter to {'predict a few updates' if round_.predict else doing}."
    terms = f" {round_.goal}" if round_.task and round_.challenge(Tune) else ""
    told = round_.goal if round_.challenge(WorkOut) else round_.task or round_.goal, (terms, "$muted")
    return Content.assemble(("\nGoal: ", "$warning bold"), *told, (press, "$primary bold"))


def texts_of(round_: Round) -> str:
    return " ".join([round_.briefing, round_.task, round_.watch, round_.measure.label, *round_.hints])


class WordList(Dialog[None]):
    """Those that are new come first, then the others that these texts use, and then the rest."""

    BINDINGS = [("w,enter", "dismiss")]

    def __init__(self, new: Iterable[str] = (), text: str = "") -> None:
        super().__init__("Words")
        self._here = list(dict.fromkeys([*new, *(name for name, _, _ in words_in(text))]))

    def compose(self) -> ComposeResult:
        others = [name for name in WORDS if name not in self._here]
        with self.box("↑↓ scroll  esc close"), Prose():
            for heading, names in (("Here", self._here), ("Elsewhere", others)):
                if self._here:
                    yield Static(Content.styled(heading, "$warning bold"))
                meanings = (Content.assemble((f"{WORDS[n].title}: ", WORD_STYLE), WORDS[n].meaning) for n in names)
                yield Static(Content("\n").join([*meanings, Content()]))
