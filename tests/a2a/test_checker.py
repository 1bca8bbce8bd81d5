import pytest

from animatricks.a2a.table import PrimitiveTable
from animatricks.animation.anims.composition import Anim
from animatricks.core.errors import InputError, Source
from tests.a2a.toy import SCENE, load, play, refusal, table

LOOP = "repeat(wait(1), -1)"


@pytest.mark.parametrize(
    ("marked", "said"),
    [
        ("SPEED = 1 A() { wait(‸SPED) }", "Did you mean 'SPEED'"),
        ("A() { ‸clip_animaton('goodbye') }", "'clip_animation'"),
        ("A() { ‸Seqq([]) }", "'seq'"),
        ("A() { clip_animation(‸goodbye) }", "in quotes"),
        ("A(a:int, b:int) { wait(‸a-b) }", "a - b"),
        ("A(a:int) { wait(‸a-min(1, 2)) }", "a - min(...)"),
        ("A() { wait(‸now) }", "now(...)"),
        ("A(n:int) { wait(‸n(1)) }", "cannot be called"),
        ("A() { let a = ‸b let b = 1 wait(a) }", "unknown name 'b'"),
        ("A() { wait(‸'long') }", "'seconds' of wait must be float, but this is String"),
        ("A() { repeat(wait(1), ‸1.5) }", "must be int"),
        ("A() { repeat(wait(1), 4 ‸/ 2) }", "must be int"),
        ("A() { seq(‸wait(1)) }", "square brackets"),
        ("A() { seq([wait(1) ‸2]) }", "must be Anim"),
        ("A() { ‸1 }", "the result of A must be Anim"),
        ("A() -> String { ‸point(0, 0, 0) }", "must be String"),
        ("A(a:int = ‸true) { wait(a) }", "the default of 'a'"),
        ("X: int = ‸0.5", "'X' must be int"),
        ("X = [1 ‸'a']", "one type"),
        ("X = if true then 1 else ‸'a'", "one type"),
        ("X = if ‸1 then 1 else 2", "must be bool"),
        ("X = true and ‸1", "must be bool"),
        ("X = -‸'a'", "must be float"),
        ("X = point(0, 0, 0) ‸+ 1", "Point + int"),
        ("X = 'left' ‸+ '_hand'", "String + String"),
        ("X = rotation(0, 0, 0) ‸* 2", "Rotation * int"),
        ("A() { ‸wait() }", "wait takes 1 argument, not 0"),
        ("A() { ‸par([], 'all', 1) }", "takes 1 to 2 arguments, not 3"),
        ("A() { ‸B(1) } B() { wait(1) }", "takes 0 arguments"),
        ("A(a:int, ‸a:int) { wait(a) }", "two parameters"),
        ("A(a:int = 1, ‸b:int) { wait(a) }", "needs a default"),
        ("A() { B() } B() { if true then wait(1) else ‸a() }", "A → B → A"),
        ("X = F() F() -> int { ‸X }", "X → F → X"),
        ("Sit-down() { wait(1) }\n‸sit_DOWN() { wait(2) }", "lib0-0.a2a:1:1"),
        ("X = 1\n‸X = 1", "defined twice"),
        ("A() { clip_animation(‸'godbye') }", "unknown clip 'godbye'\n  Did you mean 'goodbye'"),
        ("X = ‸'godbye' Y = X A() { clipAnimation(Y) }", "unknown clip"),
        ("A() { let c = if now() > 0 then 'goodbye' else ‸'x' clip_animation(c) }", "unknown clip"),
        ("A() { B(‸'x') } B(c:String) { clip_animation(c) }", "unknown clip"),
        ("A(c:String = ‸'x') { clip_animation(c) }", "unknown clip"),
        ("A(n:int = 1) { if n == 1 then wait(1) else clip_animation(‸'x') }", "unknown clip"),
        ("A() { par([], ‸'frist') }", "'first'"),
        ("A() { follow_path([point(0, 0, 0) ‸'dor'], 1) }", "unknown place 'dor'"),
        ("WAY = ['desk' ‸'dor'] A() { follow_path(WAY, 1) }", "unknown place 'dor'"),
        ("A() { follow_path([], ‸0) }", "above zero"),
        ("V = 2 A() { rotate_towards('door', ‸-V) }", "'turn_speed' of rotate_towards"),
        ("A() { B(‸0) } B(v:float) { follow_path([], v) }", "above zero"),
        ("A() { repeat(wait(1), ‸-2) }", "cannot repeat -2 times"),
        ("‸X = " + "1 + " * 3000 + "1", "nested too deeply"),
    ],
    ids=lambda text: text[:60],
)
def test_faults_are_found_at_load(marked, said, tmp_path):
    assert said in refusal(tmp_path, marked)


@pytest.mark.parametrize(
    "marked",
    [
        f"A() {{ ‸{LOOP} }}",
        f"A() {{ seq([wait(1) mirror(‸{LOOP})]) }}",
        f"A() {{ par([wait(1) ‸{LOOP}]) }}",
        f"A() {{ par([wait(1) ‸{LOOP}], 'all') }}",
        f"A() {{ par([‸{LOOP} {LOOP}], 'first') }}",
        f"A() {{ if now() > 0 then wait(1) else ‸{LOOP} }}",
        f"A() {{ repeat(‸{LOOP}, 2) }}",
        f"A() {{ B() }} B() {{ let b = ‸{LOOP} b }}",
        f"A() {{ B([‸{LOOP}], 'all') }} B(anims:List<Anim>, end:String) {{ par(anims, end) }}",
        "EVER = -1 A() { B(EVER) } B(n:int) { ‸repeat(wait(1), n) }",
        "A(n:int = -1) { ‸repeat(wait(1), n) }",
    ],
)
def test_an_endless_animation_is_refused(marked, tmp_path):
    assert "A never ends" in refusal(tmp_path, marked)


@pytest.mark.parametrize(
    "text",
    [
        f"A() {{ par([{LOOP} wait(1)], 'first') }}",
        f"A() {{ lasting({LOOP}, 2) }}",
        f"A() {{ par([Idle() wait(1)], 'first') }} Idle() {{ {LOOP} }}",
        f"A() {{ Until({LOOP}, 'first') }} Until(a:Anim, end:String) {{ par([a wait(1)], end) }}",
        f"A() {{ B(false) }} B(ever:bool) {{ if ever then {LOOP} else wait(1) }}",
        "A(speed:float = 0) { if speed > 0 then follow_path([], speed) else wait(1) }",
        "A() { B('x') } B(c:String) { if now() > 0 then clip_animation(c) else wait(1) }",
        "NONE = [] A() { seq([seq(NONE) follow_path(NONE, 1) wait(1)]) }",
    ],
)
def test_what_is_ended_or_guarded_is_accepted(text, tmp_path):
    assert ("wait", 1) in play(load(tmp_path, text).action("a", []))


def test_an_endless_helper_cannot_be_an_operator_or_a_directive(tmp_path):
    program = load(tmp_path, f"A() {{ lasting(Idle(), 1) }} Idle() {{ {LOOP} }}", "A() { wait(1) }")
    with pytest.raises(InputError, match="'!idle' never ends"):
        program.check_operators([("!idle", 0, Source("d.shop", 1))])
    with pytest.raises(InputError, match=r"scene.yaml:20:12: the directive never ends.*lib0-0"):
        program.inline("Idle()", SCENE, {})


def test_only_supplied_vocabularies_are_checked(tmp_path):
    program = load(tmp_path, "A() { clip_animation('x') }", vocabularies={"endsync": ["all"]})
    assert play(program.inline("A()", SCENE, {})) == [("clip", "x")]
    with pytest.raises(InputError, match="unknown clip 'x'"):
        program.inline("A()", SCENE, {"clip": ["y"]})
    with pytest.raises(InputError, match="unknown endsync"):
        program.inline("par([], 'none')", SCENE, {"clip": ["y"]})


def test_a_later_library_overrides_and_is_checked_with_the_rest(tmp_path):
    stock = "T = 1 A() { seq([wait(T) Nod-once()]) } Nod-once() { missing() }"
    program = load(tmp_path, stock, "T = 2 nod_once() { wait(3) }")
    assert play(program.action("a", [])) == [("wait", 2), ("wait", 3)]
    with pytest.raises(InputError, match="must be float"):
        load(tmp_path, stock, "T = 'two' nod_once() { wait(3) }")
    with pytest.raises(InputError, match=r"lib0-1.a2a:1:1: 'A' is defined twice.*lib0-0.a2a:1:7"):
        load(tmp_path, [stock, "A() { wait(1) }"])


def test_a_library_keeps_working_when_the_stock_one_gains_a_name_of_its_own(tmp_path):
    stock = "A() { Nod(2) } Nod(seconds:float) { wait(seconds) }"
    program = load(tmp_path, stock, "Nod(who:String) { wait(5) } wait() { wait(7) } B() { seq([Nod('x') wait()]) }")
    assert play(program.action("a", [])) == [("wait", 2)]
    assert play(program.action("b", [])) == [("wait", 5), ("wait", 7)]


def test_every_operator_without_a_fitting_definition_is_listed(tmp_path):
    program = load(tmp_path, "Sit-down(seat:String, pace:float = 1) { wait(pace) } Half() -> float { 0.5 }")
    where = Source("d.shop", 7)
    program.check_operators([("!sit_down", count, where) for count in (1, 2, 3)])
    with pytest.raises(InputError) as caught:
        program.check_operators([("!sit-dwn", 1, where), ("!sit-down", 0, Source("d.shop", 9)), ("!half", 0, where)])
    assert caught.value.source == where
    for said in (
        "'!sit-dwn' has no A2A definition",
        "Did you mean 'Sit-down'",
        "d.shop:9",
        "too few arguments",
        "must give an Anim",
    ):
        assert said in str(caught.value)
    assert program.defines("SIT_DOWN") and not program.defines("wait")


def test_a_signature_shows_its_defaults():
    shown = {name: str(primitive.signature) for name, primitive in table.by_name.items()}
    assert shown["par"] == 'par(anims:List<Anim>, endsync:String = "all") -> Anim'
    assert shown["move_handle_to"] == "move_handle_to(handle:String, target:Point, [speed:float]) -> Anim"


def test_a_primitive_that_a2a_cannot_call_is_refused():
    def odd(state, options: dict[str, int]) -> Anim: ...

    def plain(state, seconds: float) -> Anim: ...

    own = PrimitiveTable()
    with pytest.raises(TypeError, match="no A2A type"):
        own.add()(odd)
    with pytest.raises(TypeError, match="no String parameter named seconds"):
        own.add(names={"seconds": "clip"})(plain)
    with pytest.raises(ValueError, match="two primitives"):
        own.add(aliases=("plain",))(plain)
