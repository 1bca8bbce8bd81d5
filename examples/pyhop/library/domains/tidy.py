"""Clearing reading matter off a piece of furniture, in Pyhop's style.

Each action is animated by the stock A2A definition of the same name.
"""

import gtpyhop


def walk(state, actor, start, end):
    if state.at[actor] != start or state.sitting[actor]:
        return False
    state.at[actor] = end
    return state


def grab_one_hand(state, actor, thing):
    if state.holding[actor] or not state.on[thing]:
        return False
    state.on[thing] = state.at[thing] = state.in_spot[thing] = None
    state.holding.add(actor, thing)
    return state


def put_down(state, actor, thing, support):
    if thing not in state.holding.all(actor) or not state.has_surface[support]:
        return False
    state.holding.discard(actor, thing)
    state.on[thing], state.at[thing] = support, state.at[support]
    return state


def walk_up_to(state, actor, thing):
    return [("walk", actor, state.at[actor], state.spot[thing])]


def move_one_more(state, actor, untidy, store):
    left = [thing for thing in state.readable if state.on[thing] == untidy]
    if not left or untidy == store:
        return False
    return [
        ("stand_up", actor),  # a task of the stock .shop domain
        ("approach", actor, left[0]),
        ("grab_one_hand", actor, left[0]),
        ("approach", actor, store),
        ("put_down", actor, left[0], store),
        ("tidy", actor, untidy, store),
    ]


def nothing_left(state, actor, untidy, store):
    if any(state.on[thing] == untidy for thing in state.readable):
        return False
    return [("!look_around", actor)]


gtpyhop.declare_actions(walk, grab_one_hand, put_down)
gtpyhop.declare_task_methods("approach", walk_up_to)
gtpyhop.declare_task_methods("tidy", move_one_more, nothing_left)
