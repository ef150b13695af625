"""What prioritized sweeping keeps beside its model: a queue of the model's slots, and the slots that lead to a state.

The queue is a binary heap that begins at `queue[1]`, with its length in `queue[0]`. The slots that lead to one
state are a chain in rising order.
"""

from engine.runtime.agent import Agent, Move
from engine.runtime.memory import recall
from engine.runtime.model import add_to_model, is_filled, slot_for

NO_SLOT = -1


def is_queue_empty(agent: Agent) -> bool:
    return bool(agent.memory.queue[0] == 0)


def enqueue(agent: Agent, slot: int, priority: float) -> None:
    """A slot that is queued already keeps the higher of its two priorities."""
    queue, places, priorities = agent.memory.queue, agent.memory.places, agent.memory.priorities
    if priority <= priorities[slot]:
        return
    if places[slot] == 0:
        queue[0] += 1
        places[slot] = queue[0]
    place, priorities[slot] = places[slot], priority
    while place > 1 and priorities[queue[place // 2]] < priority:
        put(agent, queue[place // 2], place)
        place //= 2
    put(agent, slot, place)


def dequeue(agent: Agent) -> int:
    """The slot with the highest priority."""
    queue, priorities = agent.memory.queue, agent.memory.priorities
    first: int = queue[1]
    last, place = queue[queue[0]], 1
    queue[0] -= 1
    while 2 * place <= queue[0]:
        child = 2 * place
        child += child < queue[0] and priorities[queue[child + 1]] > priorities[queue[child]]
        if priorities[queue[child]] <= priorities[last]:
            break
        put(agent, queue[child], place)
        place = child
    put(agent, last, place)
    agent.memory.places[first], priorities[first] = 0, 0.0
    return first


def put(agent: Agent, slot: int, place: int) -> None:
    agent.memory.queue[place], agent.memory.places[slot] = slot, place


def first_leading_to(agent: Agent, state: int) -> int:
    return next_in_chain(agent, head_of(agent, state))


def next_in_chain(agent: Agent, slot: int) -> int:
    following: int = agent.memory.chains[slot]
    return following


def head_of(agent: Agent, state: int) -> int:
    """The chains' heads come after the links of the slots."""
    return len(agent.memory.places) + state


def link_before(agent: Agent, slot: int, state: int) -> int:
    """The link that leads to the slot in this state's chain, or would."""
    link = head_of(agent, state)
    while NO_SLOT < next_in_chain(agent, link) < slot:
        link = next_in_chain(agent, link)
    return link


def add_to_chained_model(agent: Agent, move: Move) -> int:
    """Returns the move's slot."""
    chains, slot = agent.memory.chains, slot_for(agent, move.state, move.action)
    if is_filled(agent, move.state, slot):
        chains[link_before(agent, slot, recall(agent, slot).next_state)] = chains[slot]
    link = link_before(agent, slot, move.next_state)
    chains[slot], chains[link] = chains[link], slot
    add_to_model(agent, move)
    return slot
