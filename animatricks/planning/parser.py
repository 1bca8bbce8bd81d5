"""Forms to domains, problems and tasks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from animatricks.core.errors import InputError, Source, suggest, unknown_name, warn
from animatricks.core.files import read_typed
from animatricks.planning.domain import (
    And,
    Assign,
    Atom,
    Axiom,
    Branch,
    CallTest,
    Condition,
    DomainItem,
    Effect,
    First,
    Method,
    Not,
    Operator,
    Or,
    SortBy,
    Subtask,
    TaskList,
)
from animatricks.planning.functions import Functions
from animatricks.planning.patterns import DOT, CallTerm, ListPattern, Pattern, Variable, fill_all, parts
from animatricks.planning.reader import DEFINITIONS, Form, read_forms
from animatricks.planning.state import State
from animatricks.planning.terms import NIL, Fact

_KEYWORDS = (":first", ":sort-by", ":immediate", ":unordered", ":ordered", ":protection")
_CONNECTIVES = ("and", "or", "not", "imply", "forall", "assign", "call")


@dataclass(frozen=True)
class Problem:
    state: State
    tasks: TaskList
    variables: tuple[str, ...]


def read_domain(path: Path) -> list[DomainItem]:
    return list(_parsed_domain(read_typed(path), path))


@lru_cache(maxsize=64)  # a scene's reader and its planner both ask for each file
def _parsed_domain(text: str, path: Path) -> list[DomainItem]:
    shape = "(defdomain NAME (DEFINITION ...))"
    definitions = []
    for form in read_forms(text, Source(str(path))):
        if form.keyword != "defdomain" or len(form.items) < 3:
            raise _expected(shape, form)
        if len(form.items) > 3 or form.items[2].keyword in DEFINITIONS or not form.items[2].is_list:
            raise InputError("the definitions must all be in one list", f"Write {shape}.", form.items[-1].source)
        definitions += [_Scope().definition(item) for item in form.items[2].items]
    return definitions


def read_problems(path: Path) -> list[Problem]:
    """One `defproblem` may hold several pairs of facts and tasks."""
    shape = "(defproblem NAME DOMAIN (FACT ...) (TASK ...))"
    problems = []
    for form in read_forms(read_typed(path), Source(str(path))):
        body = form.items[3:]
        if form.keyword != "defproblem" or not body or len(body) % 2:
            raise _expected(shape, form)
        for facts, tasks in zip(body[::2], body[1::2]):
            scope = _Scope()
            state = State(_ground(fact) for fact in _list(facts, "a list of facts, ((NAME ARGUMENT ...) ...)"))
            problems.append(Problem(state, scope.task_list(tasks), tuple(scope.slots)))
    if not problems:
        raise InputError("this file holds no problem", f"Write {shape}.", Source(str(path)))
    return problems


def parse_task(text: str, source: Source) -> Fact:
    """One task or fact without variables, such as "(take marta phone1)"."""
    forms = read_forms(text, source)
    if len(forms) != 1:
        raise InputError(f"expected one (NAME ARGUMENT ...), not '{text}'", "Write each one on its own.", source)
    return _ground(forms[0])


def _ground(form: Form) -> Fact:
    pattern = _Scope().named(form, "(NAME ARGUMENT ...)")
    functions = Functions()
    for part in parts(pattern):
        if isinstance(part, Variable):
            raise InputError(f"{part} is a variable, and nothing here gives it a value", "Write a name.", part.source)
        if isinstance(part, CallTerm) and part.function not in functions:
            raise unknown_name("function", part.function, functions.names, part.source)
    return fill_all(pattern.items, [], functions)


def _expected(shape: str, form: Form) -> InputError:
    text = str(form)
    found = text if len(text) < 60 else text[:56] + " ..."
    return InputError(f"expected {shape}, but found {found}", "Check the spelling and the parentheses.", form.source)


def _list(form: Form, shape: str) -> Sequence[Form]:
    if not form.is_list:
        raise _expected(shape, form)
    return form.items


def _arguments(form: Form, shape: str, *counts: int) -> Sequence[Form]:
    if len(form.items) - 1 not in counts:
        raise _expected(shape, form)
    return form.items[1:]


class _Scope:
    """Parses one definition, numbering its variables as they appear."""

    def __init__(self) -> None:
        self.slots: dict[str, int] = {}

    def definition(self, form: Form) -> DomainItem:
        if form.keyword is None:
            raise _expected("(:method ...), (:operator ...) or (:- ...)", form)
        if form.keyword not in DEFINITIONS:
            raise unknown_name("kind of definition", form.keyword, DEFINITIONS, form.source)
        if len(form.items) < 2:
            raise _expected(f"({form.keyword} (NAME ?PARAMETER ...) ...)", form)
        head = self.named(form.items[1], "a head, (NAME ?PARAMETER ...)")
        name = str(head.items[0])
        if name.startswith("!") != (form.keyword == ":operator"):
            right = name.lstrip("!") if name.startswith("!") else f"!{name}"
            raise InputError("the names of operators, and no others, start with '!'", f"Write '{right}'.", form.source)
        if form.keyword == ":operator":
            return self.operator(form, name, head)
        is_method = form.keyword == ":method"
        branches = self.branches(form, is_method)
        return (Method if is_method else Axiom)(name, head, tuple(self.slots), form.source, branches)

    def operator(self, form: Form, name: str, head: ListPattern) -> Operator:
        _, condition, deletes, adds, *cost = _arguments(form, "(:operator HEAD PRECONDITION DELETES ADDS [COST])", 4, 5)
        branch = Branch(None, self.condition(condition))
        effects = self.effects(deletes), self.effects(adds)
        price = self.term(cost[0]) if cost else 1.0
        if not isinstance(price, float | Variable | CallTerm):
            raise _expected("a number as the cost", cost[0])
        return Operator(name, head, tuple(self.slots), form.source, (branch,), *effects, price)

    def branches(self, form: Form, with_tasks: bool) -> tuple[Branch, ...]:
        rest = list(form.items[2:])
        branches: list[Branch] = []
        while rest or not branches:
            source = rest[0].source if rest else form.source
            label = rest.pop(0).word if rest and rest[0].is_name else None
            if len(rest) < 1 + with_tasks:
                needs = "a precondition and then a list of subtasks" if with_tasks else "a condition"
                raise InputError(f"each branch needs {needs}", "Write () for an empty one.", source)
            condition = self.condition(rest.pop(0))
            branches.append(Branch(label, condition, self.subtasks(rest.pop(0)) if with_tasks else TaskList(())))
        return tuple(branches)

    def subtasks(self, form: Form) -> TaskList:
        tasks = self.task_list(form)
        if not tasks.ordered and len(tasks.items) > 1:
            warn(
                "a method's outermost (:unordered ...) runs in written order, as in JSHOP2; "
                "write ((:unordered ...)) to let its tasks interleave",
                form.source,
            )
        return TaskList(tasks.items)

    def task_list(self, form: Form) -> TaskList:
        shape = "a list of tasks, ((NAME ARGUMENT ...) ...)"
        forms = _list(form, shape)
        if form.keyword in (":unordered", ":ordered"):
            forms = forms[1:]
        elif forms and not forms[0].is_list:
            self.refuse_keyword(forms[0])
            raise _expected(shape, form)
        items = [self.task(item) for item in forms]
        kept = tuple(item for item in items if isinstance(item, Subtask) or item.items)
        return TaskList(kept, form.keyword != ":unordered")

    def task(self, form: Form) -> Subtask | TaskList:
        if form.keyword in (None, "nil", ":unordered", ":ordered"):
            return self.task_list(form)
        immediate = form.keyword == ":immediate"
        named = self.named(Form(form.source, None, form.items[immediate:]), "a task, (NAME ARGUMENT ...)")
        return Subtask(str(named.items[0]), named.items[1:], immediate, form.source)

    def effects(self, form: Form) -> tuple[Effect, ...]:
        if form.is_variable:
            return (Effect(self.variable(form), form.source),)
        if form.items and form.items[0].is_name:
            raise _expected("a list of facts, ((NAME ARGUMENT ...) ...)", form)
        return tuple(self.effect(item) for item in _list(form, "a list of facts"))

    def effect(self, form: Form) -> Effect:
        if form.keyword == ":protection":
            (fact,) = _arguments(form, "(:protection FACT)", 1)
            return Effect(ListPattern((self.atom(fact),)), form.source, protection=True)
        if form.keyword == "forall":
            variables, each, facts = _arguments(form, "(forall (?VARIABLE ...) CONDITION (FACT ...))", 3)
            self.check_variables(variables)
            condition = self.condition(each)
            return Effect(ListPattern(tuple(map(self.atom, _list(facts, "a list of facts")))), form.source, condition)
        return Effect(ListPattern((self.atom(form),)), form.source)

    def condition(self, form: Form) -> Condition:
        match form.keyword:
            case None | "nil" if form.is_list:
                return And(form, tuple(map(self.condition, form.items)))
            case "and":
                return And(form, tuple(map(self.condition, form.items[1:])))
            case "or":
                return Or(form, tuple(map(self.condition, form.items[1:])))
            case "not":
                return Not(form, self.condition(*_arguments(form, "(not CONDITION)", 1)))
            case "imply":
                premise, consequence = map(self.condition, _arguments(form, "(imply CONDITION CONDITION)", 2))
                return Or(form, (Not(premise.form, premise), consequence))
            case "forall":
                variables, *both = _arguments(form, "(forall (?VARIABLE ...) CONDITION CONDITION)", 3)
                self.check_variables(variables)
                premise, consequence = map(self.condition, both)
                return Not(form, And(form, (premise, Not(form, consequence))))  # there is no counter-example
            case "assign":
                target, value = _arguments(form, "(assign ?VARIABLE VALUE)", 2)
                pattern = self.term(value)
                return Assign(form, self.variable(target), pattern)
            case "call":
                return CallTest(form, self.call(form))
            case ":first":
                return First(form, And(form, tuple(map(self.condition, form.items[1:]))))
            case ":sort-by":
                key, *order, sorted_form = _arguments(form, "(:sort-by ?VARIABLE [< or >] CONDITION)", 2, 3)
                inner = self.condition(sorted_form)
                return SortBy(form, self.variable(key), str(order[0]) if order else "<", inner)
        if form.items and form.items[0].is_variable:  # facts held in variables
            return And(form, tuple(map(self.condition, form.items)))
        return Atom(form, self.atom(form))

    def atom(self, form: Form) -> ListPattern | Variable:
        if form.keyword in _CONNECTIVES:
            raise InputError(f"'{form.keyword}' cannot be used here", "Write a plain fact.", form.source)
        return self.variable(form) if form.is_variable else self.named(form, "a fact, (NAME ARGUMENT ...)")

    def named(self, form: Form, shape: str) -> ListPattern:
        if not form.items or not form.items[0].is_name:
            raise _expected(shape, form)
        self.refuse_keyword(form.items[0])
        return ListPattern(tuple(map(self.term, form.items)))

    def term(self, form: Form) -> Pattern:
        if form.is_variable:
            return self.variable(form)
        if form.word == DOT:
            raise InputError("a dot belongs before the last item of a list", "Write (?first . ?rest).", form.source)
        if not form.is_list:
            return float(str(form)) if form.is_number else str(form)
        if form.keyword == "call":
            return self.call(form)
        if len(form.items) > 2 and form.items[-2].word == DOT:
            return ListPattern(tuple(map(self.term, form.items[:-2])), self.term(form.items[-1]))
        return ListPattern(tuple(map(self.term, form.items))) if form.items else NIL

    def call(self, form: Form) -> CallTerm:
        if len(form.items) < 2 or not form.items[1].is_name:
            raise _expected("(call FUNCTION ARGUMENT ...)", form)
        return CallTerm(str(form.items[1]), tuple(map(self.term, form.items[2:])), form.source)

    def variable(self, form: Form) -> Variable:
        if not form.is_variable:
            raise _expected("a variable such as ?x", form)
        return Variable.at(str(form), self.slots.setdefault(str(form), len(self.slots)), form.source)

    @staticmethod
    def check_variables(form: Form) -> None:
        if not form.is_list or not all(item.is_variable for item in form.items):
            raise _expected("a list of variables such as (?x ?y)", form)

    @staticmethod
    def refuse_keyword(form: Form) -> None:
        word = str(form)
        if word in _KEYWORDS or word in DEFINITIONS:
            raise InputError(f"'{word}' cannot be used here", "Check the parentheses before it.", form.source)
        if word.startswith(":") and not form.quoted:
            raise InputError(f"unknown keyword '{word}'", suggest(word, _KEYWORDS), form.source)
