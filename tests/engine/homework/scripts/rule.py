def update(q, step):
    old = q[step.state, step.action]
    ahead = 0 if step.done else q[step.next_state].max()
    return old + step.alpha * (step.reward + step.gamma * ahead - old)
