"""The kinds of challenge. Each reads its part of a stage's table and says what the player's part of it changes."""

from engine.campaign.challenges.build import Build
from engine.campaign.challenges.challenge import Challenge
from engine.campaign.challenges.diagnose import Diagnose
from engine.campaign.challenges.predict import DrawRoute, WorkOut
from engine.campaign.challenges.teach import Teach
from engine.campaign.challenges.tune import Tune

__all__ = ["CHALLENGES", "Build", "Challenge", "Diagnose", "DrawRoute", "Teach", "Tune", "WorkOut"]

# In the order in which a round offers them.
CHALLENGES: tuple[type[Challenge], ...] = (Diagnose, Build, Tune, Teach, DrawRoute, WorkOut)
