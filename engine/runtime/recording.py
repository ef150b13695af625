"""Writing down moves and updates for the screen. With the recorder off, nothing here does anything."""

from engine.events import TRUNCATED, UPDATED
from engine.runtime.agent import NO_ACTION, Agent, Move

DIRECT, TRACED, PLANNED, FIRST_HALF, SECOND_HALF, BY_STUDENT, AGAINST = range(7)  # how an update came about
SPREAD = 7  # in a value's history: its share, through features, of the update of another state


def record_move(agent: Agent, move: Move, is_last: bool) -> None:
    if agent.recorder.on:
        row = agent.recorder.latest[0]
        row["state"], row["action"], row["outcome"] = move.state, move.action, move.outcome
        row["reward"], row["next_state"], row["time"] = move.reward, move.next_state, agent.now.length - 1
        row["events"] = move.events | TRUNCATED if is_last and not move.done else move.events
        row["logged"] *= agent.recorder.gathers
        note_move(agent, move)
        recorder, point = agent.recorder, agent.now.episode >> agent.recorder.tally_shift
        if point < recorder.tally.shape[1] and recorder.states[move.state]:
            recorder.tally[recorder.run[0], point, move.action] += 1


def note_move(agent: Agent, move: Move) -> None:
    """The coming target is this move's reward and nothing more, until a rule looks ahead."""
    note_rewards(agent, move.reward, agent.gamma, 1)
    note_ahead(agent, 0.0, move.next_state, NO_ACTION)


def note_rewards(agent: Agent, rewards: float, discount: float, count: int) -> None:
    if agent.recorder.on:
        working = agent.recorder.working[0]
        working["rewards"], working["discount"], working["span"] = rewards, discount, count


def note_ahead(agent: Agent, ahead: float, state: int, action: int) -> float:
    """The value that the coming target looks ahead to, which is also returned."""
    if agent.recorder.on:
        working = agent.recorder.working[0]
        working["ahead_value"], working["ahead_state"], working["ahead_action"] = ahead, state, action
    return ahead


def record_update(
    agent: Agent, move: Move, kind: int, alpha: float, old: float, target: float, error: float, new: float, trace: float
) -> None:
    """Write an `Update` to the log. Rows past its end are only counted."""
    recorder = agent.recorder
    if not recorder.on or (recorder.gathers and not recorder.states[move.state]):
        return
    latest, working = recorder.latest[0], recorder.working[0]
    latest["events"] |= UPDATED if recorder.states[move.state] else 0
    latest["logged"] += 1
    if latest["logged"] > len(recorder.log):
        return
    row = recorder.log[latest["logged"] - 1]
    row["step"], row["episode"], row["kind"] = agent.now.step, agent.now.episode + 1, kind
    row["state"], row["action"], row["outcome"] = move.state, move.action, move.outcome
    row["reward"], row["next_state"], row["events"] = move.reward, move.next_state, move.events
    row["rewards"], row["discount"], row["span"] = working["rewards"], working["discount"], working["span"]
    row["ahead_state"], row["ahead_action"] = working["ahead_state"], working["ahead_action"]
    row["ahead_value"], row["alpha"], row["old"], row["target"] = working["ahead_value"], alpha, old, target
    row["error"], row["new"], row["trace"] = error, new, trace


def is_at_breakpoint(agent: Agent) -> bool:
    recorder = agent.recorder
    return recorder.on and bool(
        recorder.latest[0]["events"] & recorder.stop_on or recorder.latest[0]["logged"] >= recorder.log_limit
    )
