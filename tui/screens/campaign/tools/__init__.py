"""What the keys do in a round. Each kind of challenge has a tool, and the inspector is one too."""

from engine.campaign.challenges import Build, Diagnose, DrawRoute, Teach, Tune, WorkOut
from tui.screens.campaign.sitting import Sitting
from tui.screens.campaign.tools.driving import DrivingTool
from tui.screens.campaign.tools.inspecting import InspectingTool, SuspectsTool
from tui.screens.campaign.tools.knobs import KnobsTool
from tui.screens.campaign.tools.pieces import PiecesTool
from tui.screens.campaign.tools.route import RouteTool
from tui.screens.campaign.tools.sums import SumsTool
from tui.screens.campaign.tools.tool import Tool

TOOLS: dict[type, type[Tool]] = {
    Build: PiecesTool,
    Tune: KnobsTool,
    Teach: DrivingTool,
    DrawRoute: RouteTool,
    WorkOut: SumsTool,
}


def tools_for(sitting: Sitting) -> list[Tool]:
    """A diagnosis comes before everything else."""
    if sitting.is_undiagnosed:
        return [SuspectsTool(sitting)]
    tools = [TOOLS[type(one)](sitting) for one in sitting.round.challenges if not isinstance(one, Diagnose)]
    can_inspect = "update" in sitting.round.show and not any(tool.HOLDS_RUN for tool in tools)
    return [*tools, InspectingTool(sitting)] if can_inspect or not tools else tools
