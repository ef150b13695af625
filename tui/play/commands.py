"""The play screen's commands that take more than a line: those that ask something, or open another screen."""

from functools import partial
from typing import TYPE_CHECKING

from engine.level import DIRECTIONS, place
from engine.options import AGENTS
from engine.until import GOALS
from engine.world import NO_STATE
from tui.play.settings_form import option_fields, parsed
from tui.session.jobs import ToStep
from tui.widgets.dialogs import Choice
from tui.widgets.form import Edits, FormDialog

if TYPE_CHECKING:
    from tui.play.screen import PlayScreen

TIMELINE_JUMPS = 20


def arrow(screen: "PlayScreen", action: int) -> None:
    """Steers the agent while driving, and otherwise moves the cursor."""
    session, view = screen.session, screen.boards[0].camera.view
    if screen.driving and not any(lane.job for lane in session.lanes):
        session.drive(action)
    elif not screen.driving:
        (down, right), stride = DIRECTIONS[action], view.zoom.block if view else 1
        screen.pointer.move(session.lane.state, down * stride, right * stride)


def diagonal(screen: "PlayScreen", action: int, otherwise: float) -> None:
    """The keys round the arrows on a number pad steer diagonally while driving, and otherwise jump in time."""
    if screen.driving:
        arrow(screen, action)
    else:
        screen.session.seek(lambda lane, step: step + round(otherwise * max(lane.run.furthest, TIMELINE_JUMPS)))


def pan(screen: "PlayScreen", action: int) -> None:
    screen.pointer.let_go()
    for board in screen.boards:
        board.pan(*(way / 3 for way in DIRECTIONS[action]))


def zoom(screen: "PlayScreen", steps: int) -> None:
    for lane, board in zip(screen.session.lanes, screen.boards, strict=False):
        view = board.camera.view
        middle = view and (view.top + view.rows // 2, view.left + view.columns // 2)
        board.zoom_by(steps, screen.pointer.inspected(lane.state) if screen.pointer.following or not middle else middle)


def drive(screen: "PlayScreen") -> None:
    session = screen.session
    if session.lane.state.settings.plans:
        session.say("Value and policy iteration have no agent to steer.")
        return
    screen.driving = not screen.driving
    session.pause()
    session.notice = None
    if screen.driving:
        screen.pointer.put_away()
        diagonals = " Home, PgUp, End and PgDn go diagonally." * (session.world.actions > 4)
        session.say(f"You steer with the arrow keys, and the learner updates from your moves.{diagonals}")
        for lane in session.lanes:
            # Steering replays the last move, so get a checkpoint near it without holding up a key.
            step = lane.run.step
            lane.seek(step - 1)
            lane.job = ToStep(step)


def settings(screen: "PlayScreen") -> None:
    session = screen.session
    fields = partial(option_fields, session.world, session.lane.typed, has_student=session.student is not None)
    screen.app.push_screen(
        FormDialog("Settings, from this step on", fields, lambda edits: session.retune(parsed(edits)))
    )


def take_advice(screen: "PlayScreen") -> None:
    lane = screen.session.lane
    if lane.advice and lane.advice.remedy:
        screen.session.retrain(lane.advice.remedy.changes)
    else:
        screen.session.say("There is no advice just now. It is offered under the board when a run does not learn.")


def versus(screen: "PlayScreen") -> None:
    session = screen.session
    if len(session.lanes) > 1:
        session.drop_rival()
        return
    agent = session.lane.state.settings.agent
    typed = {**session.lane.typed, "agent": {"sarsa": "q-learning", "td": "monte-carlo"}.get(agent, "sarsa")}
    if session.lane.state.settings.follow:
        typed["follow"] = session.lane.state.settings.follow

    def start(edits: Edits) -> None:
        session.add_rival({name: value for name, value in {**typed, **parsed(edits)}.items() if value is not None})
        session.play()

    title = f"{AGENTS.get(agent, 'Your rule')} versus… (both restart)"
    screen.app.push_screen(FormDialog(title, partial(option_fields, session.world, typed), start, "start"))


def other_learner(screen: "PlayScreen") -> None:
    screen.session.focus = (screen.session.focus + 1) % len(screen.session.lanes)


def until(screen: "PlayScreen") -> None:
    cell = screen.pointer.inspected(screen.session.lane.state)
    labels = {name: goal.label.replace("the chosen cell", f"cell {place(cell)}") for name, goal in GOALS.items()}

    def run(name: str | None) -> None:
        if name:
            screen.session.run_until(GOALS[name], cell)

    screen.app.push_screen(Choice("Run until…", labels), run)


def why(screen: "PlayScreen") -> None:
    from tui.play.why import Why

    session = screen.session
    lane, cell = session.lane, screen.pointer.inspected(session.lane.state)
    if lane.state.world.state_at[cell] == NO_STATE:
        session.say("That cell has no value. Choose one that the agent can stand on, with the arrow keys.")
        return

    def jump(step: int | None) -> None:
        if step is not None:
            session.notice = None
            lane.seek(step)

    session.pause()
    screen.app.push_screen(Why(lane.run, cell, lane.insights.truth(lane.state)), jump)


def switch_reload(screen: "PlayScreen") -> None:
    session = screen.session
    session.keeps_table = not session.keeps_table
    then = "the Q-table is kept and adapts" if session.keeps_table else "the agent retrains from scratch"
    session.say(f"When the level changes, {then}.")


def toggle(screen: "PlayScreen", overlay: str) -> None:
    setattr(screen.overlays, overlay, not getattr(screen.overlays, overlay))


async def back(screen: "PlayScreen") -> None:
    screen.session.pause()
    if screen.edits and screen.edits.is_changed:
        from tui.editor.opening import leave_edited_board

        screen.app.run_worker(leave_edited_board(screen))
    else:
        await screen.app.go_back(screen)
