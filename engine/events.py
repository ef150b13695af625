"""Why a move went as it did, as bits. Plain integers, so that compiled code can use them."""

# What the world did.
BUMPED = 1
SLIPPED = 2
BLOWN = 4  # by wind or a current
FELL = 8
WON = 16
LOST = 32
NOISY = 64  # the reward has a random part
REWARDED = 128  # reached a goal, or was paid more than nothing
ENDED = WON | LOST
TOOK = 1 << 16  # a coin or a key
WARPED = 1 << 17  # through a portal
CAUGHT = 1 << 18  # by a monster, and so LOST too
SERVED = 1 << 19  # picked the passenger up, or set it down
MISTAKEN = 1 << 20  # a pick-up or a drop-off that did nothing

# How the action was chosen.
GREEDY = 0  # it was the one best action
EXPLORED = 256
TIED = 512
DRIVEN = 1024
FOLLOWED = 2048  # by a fixed policy

# What came of it for the learner.
TRUNCATED = 4096  # the episode hit the step limit
FLIPPED = 8192  # a watched cell's greedy action changed
UPDATED = 16384  # a watched cell's value was updated
DIFFERED = 32768  # a student's rule disagreed with the built-in one
DIVERGED = 1 << 24  # the weights of the features are growing without bound, which ends the run
