"""Scenes of coloured boxes, judged by where each colour lands in the picture."""

import io
import itertools
import multiprocessing
from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from animatricks.core.errors import AnimatricksWarning, InputError
from animatricks.core.maths import quat, vec
from animatricks.core.model.mesh import Material, Mesh, Model, Skin, Texture
from animatricks.core.model.shot import Entity, Shot, TimedAction
from animatricks.core.model.skeleton import Curves, Skeleton
from animatricks.review import PreviewOptions, contact_sheet, render_frame, write_preview
from animatricks.review.camera import fit_camera
from animatricks.review.gif import gif_frames
from animatricks.review.labels import captions, label
from animatricks.review.occlusion import in_the_way
from animatricks.review.posing import PosedEntity
from animatricks.review.stage import Stage

RED, GREEN, BLUE = range(3)
FRAMES = 31
SMALL = PreviewOptions(size=(96, 72))
FRONT = replace(SMALL, cameras=("front",))
SIDES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
NODES = Skeleton(("root", "hand"), (-1, 0), np.array([[0, 0], [0, 1.0], [0, 0]]), quat.identity(2), np.ones((3, 2)))


def box(colour, size, at=(0, 0, 0), **fields):
    corners = np.array(list(itertools.product((-0.5, 0.5), (0, 1), (-0.5, 0.5)))) * size + at
    triangles = np.array([half for a, b, c, d in SIDES for half in ((a, b, c), (a, c, d))])
    mesh = Mesh("box", 0, corners.astype(np.float32), triangles, Material("paint", (*np.eye(3)[colour], 1.0)))
    return replace(mesh, **fields)


def thing(*meshes, kind="object", facing=0):
    turn = vec.column(quat.about(vec.Y, np.radians(facing)))
    return Entity(kind, kind, Model(NODES, meshes), np.zeros((3, 1)), turn)


def person(facing=0, walk=0.0):
    """A red post with a green face."""
    body = thing(
        box(RED, (0.5, 1.7, 0.3)), box(GREEN, (0.3, 0.3, 0.02), (0, 1.3, 0.16)), kind="character", facing=facing
    )
    path = vec.stack(np.linspace(0, walk, FRAMES), 0, 0)
    return replace(body, name="Zoë", position=path, roles={"hips": 0, "rightHand": 1})


def shot(*entities, actions=()):
    return Shot(30, FRAMES, entities, actions)


def where(image, colour):
    pixels = np.asarray(image.convert("RGB"), int)
    return pixels[..., colour] > np.delete(pixels, colour, -1).max(-1) + 50


def share(image, colour):
    return where(image, colour).mean()


def png(rows):
    Image.fromarray(np.array(rows, np.uint8)).save(buffer := io.BytesIO(), "PNG")
    return Texture(buffer.getvalue(), "image/png")


def panel(texture, alpha_mode="OPAQUE"):
    mesh = box(RED, (1, 1, 0.01), material=Material("print", (1, 1, 1, 1), texture=texture, alpha_mode=alpha_mode))
    return thing(replace(mesh, uvs=mesh.positions[:, :2] * (1, -1) + (0.5, 1)))


@pytest.mark.parametrize("facing", [0, 100, 180, 270])
def test_the_default_camera_sees_the_face(facing):
    assert share(render_frame(shot(person(facing)), 0, SMALL), GREEN) > 0.005


def test_the_default_camera_looks_round_a_wall():
    alone = share(render_frame(shot(person()), 0, SMALL), RED)
    for x in (-1, 1):
        image = render_frame(shot(person(), thing(box(BLUE, (2, 3, 0.1), (x, 0, 0.7)))), 0, SMALL)
        assert share(image, RED) > 0.8 * alone


def test_the_default_camera_opens_a_closed_room():
    assert share(render_frame(shot(person(), thing(box(BLUE, (1.5, 2.2, 1.5)))), 0, SMALL), RED) > 0.05


def test_far_furniture_is_framed_only_when_it_is_used():
    cast = person(), thing(box(BLUE, (1, 1, 1), (6, 0, 0)))
    assert share(render_frame(shot(*cast), 0, FRONT), BLUE) == 0
    using = shot(*cast, actions=(TimedAction("Zoë", "look", ("object",), 0, 1, ""),))
    assert share(render_frame(using, 0, FRONT), BLUE) > 0.005


@pytest.mark.parametrize(("camera", "face"), [("front", True), ("back", False), ("20,10", True), ("170,10", False)])
def test_cameras_turn_with_a_followed_character(camera, face):
    image = render_frame(shot(person(facing=140)), 0, replace(SMALL, character="Zoë", cameras=(camera,)))
    assert (share(image, GREEN) > 0) == face


def test_a_followed_character_stays_in_every_tile():
    sheet = contact_sheet(shot(person(walk=2)), replace(FRONT, character="Zoë", frames=4))
    assert all(share(sheet.crop((100 * n, 0, 100 * n + 96, 72)), RED) > 0.08 for n in range(4))


@pytest.mark.parametrize(
    ("height", "z", "stays"), [(3, 0.6, False), (0.6, 0.25, True), (0.6, 0.6, False), (0.9, 1.5, False)]
)
def test_what_hides_a_character_is_left_out_unless_it_is_in_use(height, z, stays):
    scene = shot(person(), thing(box(BLUE, (2, height, 0.1), (0, 0, z))))
    assert (share(render_frame(scene, 0, replace(FRONT, character="Zoë")), BLUE) > 0) == stays


@pytest.mark.parametrize("handled", [False, True])
@pytest.mark.parametrize("tall", [0.2, 0.45])
def test_what_rests_on_a_hidden_thing_goes_with_it_unless_it_is_handled(handled, tall):
    counter = thing(box(BLUE, (2, 1.4, 0.4), (0, 0, 0.5)))
    base, prop = (thing(box(GREEN, (0.15, tall, 0.15), (0.4, y, 0.5))) for y in (1.4, 1.4 + tall))
    beside = thing(box(GREEN, (0.15, tall, 0.15), (1.5, 0, 0.5)))
    probes = vec.stack(0, np.linspace(0.1, 1.6, 20), 0)
    instant = Stage(shot(counter, base, prop, beside), [0]).at(0)
    left_out = in_the_way(instant, fit_camera(probes, 0, 0, (96, 72)), probes, named=[1] * handled)
    assert left_out == ({0} if handled else {0, 1, 2})


def test_a_focus_comes_closer():
    whole, close = (render_frame(shot(person()), 0, replace(FRONT, focus=focus)) for focus in (None, "rightHand"))
    assert share(close, RED) > 3 * share(whole, RED)


def test_things_shadow_each_other():
    desk = thing(box(BLUE, (2, 0.7, 2)))
    tops = [
        render_frame(shot(desk, *over), 0, replace(SMALL, cameras=("top",)))
        for over in ([], [thing(box(RED, (0.4, 0.02, 0.4), (0, 1.1, 0)))])
    ]
    lit, shadowed = (np.asarray(top, int)[14:-14, 26:-26][where(top, BLUE)[14:-14, 26:-26]] for top in tops)
    assert (shadowed[shadowed[:, RED] < 40, BLUE] < lit[:, BLUE].min() - 25).sum() > 30


def test_a_texture_is_the_right_way_up():
    image = render_frame(shot(panel(png([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255)] * 2]))), 0, FRONT)
    red, green, blue = (np.argwhere(where(image, colour)).mean(0) for colour in range(3))
    assert red[1] < green[1] and red[0] < blue[0]


@pytest.mark.parametrize(("mode", "drawn"), [("OPAQUE", True), ("MASK", False)])
def test_clear_texels_are_cut_out(mode, drawn):
    image = render_frame(shot(panel(png([[(255, 0, 0, 255)] * 4 + [(0, 0, 255, 0)] * 4]), mode)), 0, FRONT)
    assert share(image, RED) > 0.1 and (share(image, BLUE) > 0.1) == drawn


def test_an_unreadable_texture_is_a_warning():
    with pytest.warns(AnimatricksWarning, match="print"):
        render_frame(shot(panel(Texture(b"not a picture", "image/ktx2"))), 0, FRONT)


def test_a_flat_ground_gives_way_to_the_floor_and_a_hill_does_not():
    slab, hill = (thing(box(BLUE, (9, 0.2, 9), (0, y, 0)), kind="ground") for y in (-0.2, 0))
    assert render_frame(shot(person(), slab), 0, FRONT) == render_frame(shot(person()), 0, FRONT)
    assert share(render_frame(shot(person(), hill), 0, FRONT), BLUE) > 0.1


def test_morphs_move_the_surface():
    mesh = box(RED, (1, 1, 1))
    grown = replace(mesh, morphs={"wide": mesh.positions * np.float32((0.5, 0, 0))})
    moving = replace(thing(grown), curves=Curves(morphs={"wide": np.linspace(0, 1, FRAMES)}))
    assert render_frame(shot(moving), 1, FRONT) == render_frame(shot(thing(box(RED, (1.5, 1, 1)))), 1, FRONT)


def test_normals_turn_with_their_joints():
    skin = {"skin": Skin((1,), np.eye(4)[None]), "joints": np.zeros((8, 4), int), "weights": np.eye(4)[[0] * 8]}
    mesh = box(RED, (1, 1, 1), normals=np.eye(3)[[2] * 8], **skin)
    turned = replace(thing(mesh), curves=Curves(rotations={1: vec.column(quat.about(vec.Y, np.pi / 2))}))
    assert PosedEntity(turned, [0]).normals(0)[:, 0] == pytest.approx([1, 0, 0], abs=1e-6)


def test_a_mirrored_node_is_not_inside_out():
    plain = thing(box(RED, (1, 1, 1)), box(GREEN, (0.5, 0.5, 0.5), (0, 0.25, 0)))
    mirrored = replace(plain, curves=Curves(scales={0: vec.column((-1, 1, 1))}))
    assert share(render_frame(shot(mirrored), 0, SMALL), GREEN) == 0


@pytest.mark.parametrize("character", [None, "Zoë"])
def test_a_shot_with_no_meshes_shows_the_floor(character):
    entities = [replace(person(), model=Model(NODES, ()))] if character else []
    assert np.ptp(render_frame(shot(*entities), 0, replace(SMALL, character=character)).convert("L")) > 10


def test_each_camera_gets_a_block_of_rows():
    calls = []
    options = replace(SMALL, cameras=("front", "top"), frames=5, columns=3)
    sheet = contact_sheet(shot(person()), options, lambda *call: calls.append(call))
    assert sheet.size == (3 * 100 - 4, 4 * 76 - 4)
    assert calls == [(done, 5) for done in range(1, 6)]


def test_captions_name_what_is_under_way():
    actions = (TimedAction("b", "walk", ("door", 1.3), 0, 1, ""), TimedAction("b", "wave", (), 1, 2, ""))
    scene = shot(actions=(*actions, TimedAction("a", "take", ("cup",), 0, 0.6, "")))
    assert captions(scene, 0.5) == ["a: take cup", "b: walk door"]
    assert captions(scene, 0.5, "a") == ["a: take cup"]
    assert captions(scene, 1) == ["b: wave"]


def test_accented_letters_have_glyphs_of_their_own():
    def written(text):
        label(tile := Image.new("RGB", (96, 72)), text, [])
        return tile.tobytes()

    assert len({written(letter) for letter in "eéëñłřЖ\uffff"}) == 8
    assert written("e\u0301") == written("é")


@pytest.mark.parametrize("fps", [8, 24000 / 1001, 24, 30, 60, 120])
@pytest.mark.parametrize(("length", "count"), [(241, None), (241, 7), (241, 5000), (20_000, None)])
def test_a_gif_lasts_as_long_as_its_shot(fps, length, count):
    frames, durations = gif_frames(range(5, 5 + length), fps, count)
    assert sum(durations) == pytest.approx(1000 * length / fps, abs=21)
    assert min(durations) >= 20 and frames[0] == 5 and len(set(frames)) == len(durations) <= 900


def test_a_gif_plays_with_steady_colours(tmp_path):
    paths = tmp_path / "a.gif", tmp_path / "b.GIF"
    for path in paths:
        write_preview(shot(person(walk=2)), path, replace(FRONT, frames=8))
    assert paths[0].read_bytes() == paths[1].read_bytes()
    with Image.open(paths[0]) as film:
        frames, durations = zip(
            *((each.convert("RGB"), each.info["duration"]) for each in ImageSequence.Iterator(film))
        )
    assert sum(durations) == 1030
    assert (np.diff([np.argwhere(where(frame, RED))[:, 1].mean() for frame in frames]) > 0).all()
    assert len(np.unique(np.reshape(frames, (-1, 3)), axis=0)) <= 256


def decoded(path):
    with av.open(str(path)) as container:
        [stream] = container.streams
        assert (stream.codec_context.name, stream.pix_fmt) == ("h264", "yuv420p")
        frames = list(container.decode(stream))
        return stream.average_rate, [each.pts * each.time_base for each in frames], [each.to_image() for each in frames]


@pytest.mark.parametrize("rate", [Fraction(24000, 1001), Fraction(25), Fraction(25, 2)])
def test_an_mp4_has_every_frame_of_the_range_at_the_exact_rate(tmp_path, rate):
    scene, calls = replace(shot(person(walk=3)), fps=float(rate)), []
    options = replace(FRONT, start=float(5 / rate), end=float(16 / rate), size=(97, 71))
    write_preview(scene, tmp_path / "film.mp4", options, lambda *call: calls.append(call))
    found, times, pictures = decoded(tmp_path / "film.mp4")
    assert (found, times) == (rate, [frame / rate for frame in range(12)])
    assert pictures[0].size == (98, 72) and calls[-1] == (12, 12)
    assert (np.diff([np.argwhere(where(each, RED))[:, 1].mean() for each in pictures]) > 0).all()
    assert [path.name for path in tmp_path.iterdir()] == ["film.mp4"]


def test_an_mp4_of_fewer_frames_lasts_as_long(tmp_path):
    write_preview(shot(person()), tmp_path / "film.mp4", replace(FRONT, end=29 / 30, frames=5))
    assert decoded(tmp_path / "film.mp4")[:2] == (5, [Fraction(frame, 5) for frame in range(5)])


def test_a_film_looks_like_a_still(tmp_path):
    scene, options = shot(person(30), thing(box(BLUE, (1, 1, 1), (1, 0, 0)))), replace(FRONT, end=0, size=(240, 180))
    write_preview(scene, tmp_path / "film.mp4", options)
    [picture] = decoded(tmp_path / "film.mp4")[2]
    assert np.abs(np.asarray(picture, int) - contact_sheet(scene, options)).mean() < 4


def test_several_processes_write_the_same_bytes_as_one(tmp_path):
    for count in (1, 2):
        write_preview(shot(person(walk=2)), tmp_path / f"{count}.mp4", replace(FRONT, character="Zoë", processes=count))
    assert (tmp_path / "1.mp4").read_bytes() == (tmp_path / "2.mp4").read_bytes()


def test_a_film_is_finished_when_a_worker_dies(tmp_path):
    others, killed = set(multiprocessing.active_children()), []

    def kill(done, total):
        if not killed and (workers := set(multiprocessing.active_children()) - others):
            killed.append(workers.pop())
            killed[0].kill()

    for count in (1, 2):
        options = replace(FRONT, character="Zoë", processes=count)
        write_preview(shot(person(walk=2)), tmp_path / f"{count}.mp4", options, kill)
    assert killed and (tmp_path / "1.mp4").read_bytes() == (tmp_path / "2.mp4").read_bytes()


def test_an_interrupted_film_leaves_the_old_one(tmp_path):
    def interrupt(done, total):
        raise KeyboardInterrupt

    (path := tmp_path / "film.mp4").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt):
        write_preview(shot(person()), path, FRONT, interrupt)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("suffix", [".png", ".gif"])
def test_a_range_of_one_frame(tmp_path, suffix):
    write_preview(shot(person()), path := tmp_path / f"out{suffix}", replace(SMALL, start=1, end=1))
    with Image.open(path) as image:
        assert image.size == SMALL.size and share(image, RED) > 0.05


@pytest.mark.parametrize(
    ("name", "wrong", "message"),
    [
        ("out.jpg", {}, ".png, .gif, .mp4"),
        ("out.png", {"cameras": ("frnt",)}, "'front'"),
        ("out.png", {"cameras": ("0,120",)}, "-90 to 90"),
        ("out.png", {"character": "Zoe"}, "'Zoë'"),
        ("out.gif", {"focus": "right_hand"}, "'rightHand'"),
        ("out.gif", {"end": 9}, "0 to 1.00 s"),
        ("out.png", {"start": float("nan")}, "0 to 1.00 s"),
        ("out.png", {"start": 0.8, "end": 0.2}, "before it starts"),
        ("out.png", {"frames": 0}, "1 or more"),
        ("out.png", {"size": (0, 100)}, "32 to 4096"),
        ("out.png", {"size": (4000, 4000)}, "fewer frames"),
    ],
)
def test_a_wrong_request_says_what_is_valid_and_writes_nothing(tmp_path, name, wrong, message):
    with pytest.raises(InputError, match=message):
        write_preview(shot(person()), tmp_path / name, replace(SMALL, **wrong))
    assert not list(tmp_path.iterdir())
