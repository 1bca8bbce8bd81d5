from .actions import KINDS, action_of
from .adding import Adder, Found, ImportOutcome, Options, motion_files
from .audit import audit_library
from .descriptions import Descriptions, describe, read_descriptions
from .editing import derived, mark_clip, measure_again, save_edits, seconds_in
from .finding import Filters, Hit, SemanticMatcher, find_clips
from .index import cache_folder
from .looping import loop_range, seam_report
from .meaning import SentenceModel, Unavailable
from .measuring import measure_clip
from .movement import Movement, of_clip
from .opened import Catalogue
from .page import clip_shot, results_page
from .sources import licence_near, look_at
from .splitting import propose_units
from .store import checked_name, locked, resolve
from .verbs import bind_operator, make_verb
from .words import measured_summary, other_way_round, words_in

__all__ = [
    "KINDS",
    "Adder",
    "Catalogue",
    "Descriptions",
    "Filters",
    "Found",
    "Hit",
    "ImportOutcome",
    "Movement",
    "Options",
    "SemanticMatcher",
    "SentenceModel",
    "Unavailable",
    "action_of",
    "audit_library",
    "bind_operator",
    "cache_folder",
    "checked_name",
    "clip_shot",
    "derived",
    "describe",
    "find_clips",
    "licence_near",
    "locked",
    "look_at",
    "loop_range",
    "make_verb",
    "mark_clip",
    "measure_again",
    "measure_clip",
    "measured_summary",
    "motion_files",
    "of_clip",
    "other_way_round",
    "propose_units",
    "read_descriptions",
    "resolve",
    "results_page",
    "save_edits",
    "seam_report",
    "seconds_in",
    "words_in",
]
