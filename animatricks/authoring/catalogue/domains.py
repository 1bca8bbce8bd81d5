"""The operator and methods of a verb that is made of clips, in JSHOP2."""

from __future__ import annotations

from animatricks.authoring.catalogue.actions import ClipAction
from animatricks.authoring.catalogue.measuring import SEATED, STANDING

_TO_A_SEAT = """
  (:method (NAME ?who ?seat)
    DONE
    draw-it-out ((tucked ?seat) (free-seat ?who ?seat))
      ((!!head-for ?who ?seat) (free-a-hand ?who) (go-to ?who ?seat) (!pull-out ?who ?seat) (!NAME ?who ?seat))
    just-sit ((free-seat ?who ?seat)) ((!!head-for ?who ?seat) (go-to ?who ?seat) (!NAME ?who ?seat)))

  (:method (NAME ?who)
    its-own ((sitting ?who ?seat)) ((NAME ?who ?seat))
    nearest (:sort-by ?far ((free-seat ?who ?seat) (distance ?who ?seat ?far))) ((NAME ?who ?seat)))"""
_AT_A_SEAT = "((free-seat ?who ?seat) (not (tucked ?seat)) (spot ?seat ?place) (at ?who ?place))"
_TO_A_THING = """
  (:method (NAME ?who ?thing)
    hands-full ((hands-full ?who)) ((free-a-hand ?who) (NAME ?who ?thing))
    in-hand ((holding ?who ?thing)) ((put-away ?who ?thing) (NAME ?who ?thing))
    within-reach ((on ?thing ?furniture) (seated-at ?who ?furniture)) ((!NAME ?who ?thing))
    elsewhere ((not (held-by-another ?who ?thing))) ((go-to ?who ?thing) (!NAME ?who ?thing)))"""
_IN_REACH = "((portable ?thing) (not (holding ?anyone ?thing)) (not (hands-full ?who)))"
# Each does to the facts what its stock counterpart does, so that stock verbs carry on from it.
_DOMAINS = {
    "walk": """
  (:operator (!NAME ?who ?from ?to)
    ((at ?who ?from) (not (sitting ?who ?seat)))
    ((at ?who ?from) (forall (?old) ((came-from ?who ?old)) ((came-from ?who ?old))))
    ((at ?who ?to) (came-from ?who ?from)))

  (:method (NAME ?who ?target)
    ((place-for ?target ?to) (at ?who ?from)) ((stand-up ?who) (!NAME ?who ?from ?to)))""",
    "sit": f"""
  (:operator (!NAME ?who ?seat)
    {_AT_A_SEAT}
    ((heading-for ?who ?seat)) ((sitting ?who ?seat)))
{_TO_A_SEAT.replace("DONE", "already-there ((sitting ?who ?seat)) ()")}""",
    "perch": f"""
  (:operator (!NAME ?who ?seat)
    {_AT_A_SEAT}
    ((heading-for ?who ?seat)) ())
{_TO_A_SEAT.replace("DONE", "sitting ((sitting ?who ?any)) ((stand-up ?who) (NAME ?who ?seat))")}""",
    "rise": """
  (:operator (!NAME ?who ?seat) ((sitting ?who ?seat)) ((sitting ?who ?seat) (tucked ?seat)) ())

  (:method (NAME ?who)
    sitting ((sitting ?who ?seat)) ((!NAME ?who ?seat))
    standing () ())""",
    "take": f"""
  (:operator (!NAME ?who ?thing)
    {_IN_REACH}
    ((forall (?support) ((on ?thing ?support)) ((on ?thing ?support)))
     (forall (?place) ((at ?thing ?place)) ((at ?thing ?place)))
     (forall (?spot) ((in-spot ?thing ?spot)) ((in-spot ?thing ?spot))))
    ((holding ?who ?thing)))
{_TO_A_THING.replace("((put-away ?who ?thing) (NAME ?who ?thing))", "()")}""",
    "use": f"\n  (:operator (!NAME ?who ?thing) {_IN_REACH} () ())\n{_TO_A_THING}",
    "touch": f"\n  (:operator (!NAME ?who ?thing) ((not (hands-full ?who))) () ())\n{_TO_A_THING}",
    "put": """
  (:operator (!NAME ?who ?thing ?support)
    ((holding ?who ?thing) (has-surface ?support) (at ?support ?place))
    ((holding ?who ?thing)) ((on ?thing ?support) (at ?thing ?place)))

  (:method (NAME ?who ?thing ?support)
    ((has-surface ?support)) ((take ?who ?thing) (get-to ?who ?support) (!NAME ?who ?thing ?support)))""",
}


def domain_text(name: str, action: ClipAction) -> str:
    """The whole of the verb's `.shop` file."""
    body = _DOMAINS.get(action.kind) or _gesture_domain(action)
    return f"(defdomain {name} ({body.replace('NAME', name)}\n))\n"


def _gesture_domain(action: ClipAction) -> str:
    """Once, and for so many seconds."""
    needs = {SEATED: "(sitting ?who ?seat)", STANDING: "(not (sitting ?who ?seat))", None: ""}[action.needs]
    deleted = "(forall (?posture) ((low ?who ?posture)) ((low ?who ?posture)))" if action.needs == STANDING else ""
    added = f"(low ?who {action.leaves})" if action.leaves else ""
    if action.strays:
        needs, deleted, added = (
            f"{needs} (at ?who ?from) (spot ?who ?own)",
            f"{deleted} (at ?who ?from)",
            f"{added} (at ?who ?own)",
        )
    ready = {SEATED: "(sit-anywhere ?who) ", STANDING: "(stand-up ?who) ", None: ""}[action.needs]
    low = {each.measured.starts for each in action.variants} - {None, STANDING, SEATED}
    text = ""
    for who in ("?who", "?who ?seconds"):
        already = "\n    down-already ((low ?who ?posture)) " + f"((!NAME {who}))\n   " if low else ""
        text += (
            f"\n  (:operator (!NAME {who})\n    ({needs.strip()})\n    ({deleted.strip()})\n    ({added.strip()}))\n"
        )
        text += f"\n  (:method (NAME {who}){already} () ({ready}(!NAME {who})))\n"
    return text.rstrip()
