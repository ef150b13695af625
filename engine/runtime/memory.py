"""Keeping moves for later, in numbered slots."""

from engine.runtime.agent import Agent, Move

MOVE_FIELDS = 5


def remember(agent: Agent, slot: int, move: Move) -> None:
    moves = agent.memory.moves
    moves[slot, 0], moves[slot, 1], moves[slot, 2] = move.state, move.action, move.outcome
    moves[slot, 3], moves[slot, 4] = move.next_state, move.events
    agent.memory.rewards[slot] = move.reward


def recall(agent: Agent, slot: int) -> Move:
    moves, reward = agent.memory.moves, agent.memory.rewards[slot]
    done = moves[slot, 3] == agent.world.end
    return Move(moves[slot, 0], moves[slot, 1], reward, moves[slot, 3], done, moves[slot, 2], moves[slot, 4])
