"""Editing points by mouse and by touch."""

import io

import pytest
from PIL import Image

from ..scenes import document, rows_of
from ..server import Server
from .driver import DESKTOP, PHONE, Playground

VIEW = {"view": {"x": [-5, 5], "y": [-5, 5]}}
ROWS = [(-3, 0, "A"), (3, 0, "B")]
PAIR = document(ROWS, scene=VIEW)


def near(x, y, label):
    return (pytest.approx(x, abs=0.05), pytest.approx(y, abs=0.05), label)


def test_a_newcomer_clicks_in_their_own_points(visit):
    app = visit()
    app.load_set("Blank")
    assert "first point" in app.text("#hint")
    app.click(-2, 1)
    assert "another class" in app.text("#hint")
    app.press("B")
    app.click(2, -1)
    assert app.rows() == [near(-2, 1, "A"), near(2, -1, "B")]
    assert [app.tint(-1, 1), app.tint(1, -1)] == ["blue", "orange"]


def test_the_boundary_and_points_show_before_plotly_has_come(visit):
    app, held = visit(PAIR), []
    spot = dict(zip("xy", app.pixel(3, 0), strict=True))
    app.context.route("**/plotly.min.js", lambda route: held.append(route))
    app.page.reload(wait_until="domcontentloaded")
    app.page.wait_for_function("() => performance.getEntriesByName('early boundary').length")
    picture = app.page.screenshot(clip={**spot, "width": 1, "height": 1})
    assert Image.open(io.BytesIO(picture)).convert("RGB").getpixel((0, 0)) == (0xE0, 0x7B, 0)
    assert not app.page.evaluate("watch.painted")
    for route in held:
        route.continue_()
    app.settle()
    assert app.page.locator("#plot .point").count() == len(ROWS)


def test_the_boundary_and_errors_follow_before_the_point_is_let_go(visit):
    app = visit(document([*ROWS, (-4, 0, "A"), (4, 0, "B")], scene=VIEW))
    view = app.scene["view"]
    assert (app.tint(-1, 0), app.text("#unseen-error")) == ("blue", "0.0%")
    app.drag((3, 0), (-1.5, 0), release=False)
    assert (app.tint(-1, 0), app.text("#unseen-error")) == ("orange", "25.0%")
    assert app.scene["view"] == view
    assert app.page.evaluate("plot.data[1].x[0]") == pytest.approx(-1.5, abs=0.05)
    box = app.page.locator("#plot .points").nth(1).locator(".point").first.bounding_box()
    middle = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
    assert middle == pytest.approx(app.pixel(-1.5, 0), abs=1.5)


def test_a_whole_drag_is_one_undo_step_and_escape_takes_it_back(visit):
    app = visit(PAIR)
    app.drag((3, 0), (1, 2))
    app.press("Undo")
    assert app.rows() == ROWS
    app.page.keyboard.press("Control+Shift+Z")
    assert app.rows()[1] == near(1, 2, "B")
    app.drag((1, 2), (4, 4), release=False)
    app.page.keyboard.press("Escape")
    app.page.mouse.up()
    assert app.rows() == [ROWS[0], near(1, 2, "B")]


def test_brush_relabel_erase_and_clear(visit):
    app = visit(PAIR)
    app.choose("Brush")
    app.drag((-2, 3), (2, 3))
    sprayed = app.rows()[2:]
    assert len(sprayed) > 10
    assert all(abs(y - 3) < 0.5 and label == "A" for _, y, label in sprayed)
    app.press("B")
    app.choose("Relabel")
    app.drag((-3, 3), (3, 3))
    assert app.rows() == ROWS + [(x, y, "B") for x, y, _ in sprayed]
    app.choose("Erase")
    app.drag((-3, 3), (3, 3))
    assert app.rows() == ROWS
    app.press("Clear all points")
    assert (app.rows(), app.tint(0, 1), app.text("#training-error")) == ([], "neutral", "–")
    app.press("Undo")
    assert app.rows() == ROWS


def test_a_clicked_point_can_be_typed_held_out_and_removed(visit):
    app = visit(PAIR)
    app.click(3, 0)
    app.page.locator("#point-x").fill("")
    app.page.keyboard.press("Enter")
    assert (app.text("#point-fault"), app.rows()) == ("Type a number.", ROWS)
    app.page.locator("#point-x").fill("1.25")
    app.page.keyboard.press("Enter")
    app.page.locator("#point-role").select_option("test")
    assert app.scene["points"][1] == {"x": 1.25, "y": 0, "label": "B", "role": "test"}
    assert app.text("#unseen-error") == "100.0%"
    app.press("Remove point")
    assert app.rows() == ROWS[:1]


def test_a_class_keeps_its_look_and_its_name_stays_text(visit):
    name = '<a href="/x">&amp;</a><img src=y>'
    app = visit(document(ROWS, "stump", {**VIEW, "axes": {"x": name}}))
    app.press("B")
    app.press("B")
    app.type("Name", "A")
    assert app.text("#class-fault") == "Another class has that name."
    app.type("Name", name)
    assert app.text("#summary") == f"If {name} > 0 then {name}, else A."
    assert app.page.locator("#plot .xtitle").text_content() == name
    assert app.page.locator("main a, main img").count() == 0
    marker = app.page.evaluate("plot.data[1].marker")
    app.press("A")
    app.press("A")
    app.press("Remove class and its point")
    assert app.page.evaluate("plot.data.map((trace) => trace.marker)") == [marker]
    app.press("Add a class")
    assert app.scene["classes"] == [{"name": name, "look": 1}, {"name": "A", "look": 0}]


def test_zoom_and_pan_recompute_the_picture(visit):
    app = visit(PAIR)
    under_pointer = app.pixel(1, 1)
    app.page.mouse.move(*under_pointer)
    app.page.mouse.wheel(0, 200)
    app.page.wait_for_function("() => plot.layout.yaxis.range[1] > 6")
    app.settle()
    assert app.pixel(1, 1) == pytest.approx(under_pointer, abs=1.5)
    assert app.tint(-7, 6) == "blue"
    app.drag((0, 3), (-5, 3))
    assert app.tint(12, 0) == "orange"
    assert app.rows() == ROWS
    left, right, bottom, top = (app.pixel(*place) for place in [(0, 0), (1, 0), (0, 0), (0, 1)])
    assert right[0] - left[0] == pytest.approx(bottom[1] - top[1], abs=0.05)


def test_a_reload_keeps_the_scene_and_its_history(visit):
    app = visit(PAIR)
    app.click(0, 4)
    app.type("Neighbours k", 3)
    app.press("Zoom in")
    scene = app.scene
    app.page.reload()
    assert app.scene == scene
    app.press("Undo")
    app.press("Undo")
    assert app.rows() == ROWS


def test_a_saved_scene_that_cannot_be_read_is_set_aside(visit):
    app = visit({**PAIR, "version": 99})
    assert "version 99" in app.text("#toast")
    assert '"version": 99' in app.page.evaluate("localStorage['boundary-lab.unreadable']")
    assert app.rows() == rows_of("moons")
    app.errors.clear()  # The browser logs the refusal.


def test_fingers_add_drag_and_pinch(visit):
    app = visit(PAIR, PHONE)
    app.touch([app.pixel(0, 3)])
    app.touch(*([app.pixel(3.3, -y)] for y in range(4)))
    rows = app.rows()
    assert rows == [ROWS[0], near(3, -3, "B"), near(0, 3, "A")]
    assert app.page.evaluate("scrollY") == 0
    before = app.scene["view"]["y"]
    app.choose("Brush")
    app.touch([(170, 300)], *([(170 - d, 300), (230 + d, 300)] for d in (0, 15, 30)))
    after = app.scene["view"]["y"]
    assert after[1] - after[0] == pytest.approx((before[1] - before[0]) / 2)
    assert app.rows() == rows


def test_a_lost_connection_is_shown_and_heals_with_the_points_intact(browser):
    with Server() as server:
        app = Playground(browser, server.url, scene=PAIR)
        server.stop()
        app.page.locator("#offline").wait_for()
        app.page.mouse.click(*app.pixel(2, 2))
        app.page.locator("#stage[aria-busy]").wait_for()
        server.start()
        app.page.locator("#offline").wait_for(state="hidden")
        assert app.rows() == [*ROWS, near(2, 2, "A")]
        assert app.tint(2, 3) == "blue"
        assert app.page.locator("[aria-busy]").count() == 0
        app.context.close()


def test_rings_go_while_the_errors_are_late(visit):
    app = visit(document([*ROWS, (-4, 0, "A"), (4, 0, "A")], k=4, scene=VIEW))
    reds = """() => {
      const {width, height} = regions;
      const copy = new OffscreenCanvas(width, height).getContext("2d");
      copy.drawImage(regions, 0, 0);
      const {data} = copy.getImageData(0, 0, width, height);
      return data.filter((red, i) => i % 4 === 0 && red > data[i + 1] + 120).length;
    }"""
    assert app.page.evaluate(reds) > 20
    app.page.evaluate("() => { WebSocket.prototype.send = () => {}; }")
    app.page.get_by_role("radio", name="Stump", exact=True).check()
    app.page.wait_for_selector("#results[aria-busy]")
    app.page.wait_for_function(f"() => ({reds})() === 0")


@pytest.mark.parametrize("device", [DESKTOP, PHONE])
def test_the_zoom_buttons_hide_no_part_of_the_plot(visit, device):
    page = visit(device=device).page
    zoom, plot = (page.locator(each).bounding_box() for each in ("#zoom", "#regions"))
    assert zoom["y"] >= plot["y"] + plot["height"]


def test_a_phone_reloads_to_the_top(visit):
    app = visit(device=PHONE)
    app.page.evaluate("scrollTo(0, 300)")
    app.page.reload()
    app.settle()
    assert app.page.evaluate("scrollY") == 0
