"""One who is called, and must first finish getting up or the like, looks round at once to where it is wanted."""

from __future__ import annotations

from contextlib import suppress

from animatricks.animation.anims import lay_out_gesture
from animatricks.animation.timeline import is_simulated
from animatricks.core.errors import NoPlanError
from animatricks.simulation.agent import Agent
from animatricks.simulation.interruptions.overlays import state_at
from animatricks.simulation.interruptions.safe_points import outcome
from animatricks.simulation.interruptions.under_way import Overlay
from animatricks.simulation.names import HEED
from animatricks.simulation.state import Simulation

_SOON = 0.6  # seconds; if it can break off by then, that is answer enough
_WORTH_A_LOOK = 0.9  # seconds that the action must have left
_LONGEST = 1.2  # seconds that the look is held


def heed(sim: Simulation, agent: Agent, now: float) -> None:
    """Once in an action. The look reserves no part of the body, so nothing waits for it."""
    action = agent.under_way
    if action is None or action.end < now + _WORTH_A_LOOK or not agent.state.is_present:
        return
    has_looked = any(not x.actions and x.before.time >= action.start for x in agent.overlays[-1:])
    is_limp = any(map(is_simulated, action.shares[agent.key].timeline.spans))
    if has_looked or is_limp or outcome(action, now + _SOON) is not None:
        return
    state, seconds = state_at(sim, agent, now), min(action.end - now - _SOON, _LONGEST)
    with suppress(NoPlanError):
        look = sim.repertoire.program.action(HEED, (_subject(sim, agent), seconds))
        if timeline := lay_out_gesture(state, look, ("head",)):
            agent.overlays.append(Overlay(state, timeline, frozenset(), ()))


def _subject(sim: Simulation, agent: Agent) -> str:
    """The first place, thing or person that its new goal names, or ""."""
    task = next((goal.task for goal in agent.goals if goal.kind != "aside"), None) or ()
    world, own = sim.world, (agent.key, agent.state.support, *sim.world.carried)
    known = (x for x in map(str, task[1:]) if x in world.locations or x in world.things or x in sim.people)
    return next((name for name in known if name not in own), "")
