"""A lecturer and three students on phones, behind a real proxy.

The address is plain HTTP under a name that is not localhost, and has a path prefix.
"""

import csv
import json

from playwright.sync_api import expect

from .people import join, open_room


def all_four_activities(browser, url, look=lambda *people: None):
    lecturer, code = open_room(browser, url)
    students = ada, bo, cy = [join(browser, url, code, name) for name in ("Ada", "=Bo", "<i>Cy")]
    expect(lecturer.page.locator("#invite-count")).to_have_text("3 joined")
    look(lecturer, ada)
    lecturer.page.keyboard.press("Escape")
    expect(lecturer.page.locator("#room-people")).to_have_text("3 here")

    # Follow me: in mid-drag too. A student branches off, and comes back.
    lecturer.load_set("Rugby")
    for student in students:
        student.points(26)
    bo.press("Try it yourself")
    bo.tap(100, 200)
    bo.points(27)
    bo.page.reload()
    bo.points(27)
    lecturer.drag((63, 190), (105, 205), release=False)
    ada.tinted(103, 203, "blue")
    lecturer.page.mouse.up()
    look(lecturer, ada, bo)
    bo.press("Back to the lecturer")
    bo.points(26)
    bo.tinted(103, 203, "blue")

    # We are the data.
    lecturer.choose("We are the data")
    for student in students:
        student.points(0)
    ada.tap(60, 185)
    bo.press("player")
    bo.page.locator("#typed-x").fill("95")
    bo.page.locator("#typed-y").fill("150,5")
    bo.press("Add")
    cy.tap(70, 200)
    for person in (lecturer, *students):
        person.points(3)
    lecturer.tinted(100, 145, "orange")
    before = sorted(cy.drawn())
    cy.touch([cy.pixel(95, 150.5)], [cy.pixel(90, 160)], [cy.pixel(80, 170)])
    assert sorted(cy.drawn()) == before
    bo.touch([bo.pixel(95, 150.5)], [bo.pixel(90, 170)], [bo.pixel(100, 200)])
    ada.tinted(102, 204, "orange")
    look(lecturer, ada, bo)
    bo.page.reload()
    bo.points(3)
    expect(bo.page.locator("#room-who")).to_have_text("as =Bo")
    lecturer.choose("Erase")
    lecturer.click(70, 200)
    cy.points(2)
    lecturer.press("Freeze")
    cy.says("frozen")
    expect(cy.page.locator("#typed-point")).to_be_hidden()

    # Predict, then reveal.
    lecturer.choose("Predict")
    ada.says("setting a question")
    lecturer.choose("Probe")
    lecturer.click(70, 180)
    lecturer.press("Open the vote")
    for student, label in zip(students, ("dancer", "player", "dancer"), strict=True):
        student.page.locator("#votes").get_by_role("button", name=label).click()
    expect(lecturer.page.locator("#room-count")).to_have_text("3 voted")
    assert ada.tint(55, 185) == lecturer.tint(55, 185) == "neutral"
    look(lecturer, ada)
    lecturer.press("Reveal")
    ada.says("The answer was dancer")
    ada.says("You were right.")
    bo.says("You said player.")
    assert lecturer.page.locator("#tally output").all_inner_texts() == ["2", "1"]
    ada.tinted(55, 185, "blue")
    look(lecturer, ada)

    # The contest. On two overlapping clusters, a line beats 1-NN.
    lecturer.page.get_by_role("radio", name="Contest").click()
    lecturer.page.locator("#contest-set").select_option("overlap")
    lecturer.page.locator("#contest-size").select_option("300")
    lecturer.page.locator("#contest-noise").select_option("1")
    lecturer.press("Start")
    for student, model in zip(students, ("kNN", "Linear", "Logistic"), strict=True):
        student.points(300)
        student.choose(model)
        student.press("Enter this model")
        student.says("You entered")
    first = lecturer.page.locator("#board button[style*='--place: 0']")
    expect(lecturer.page.locator("#board button")).to_have_count(3)
    expect(first).to_contain_text("Ada")
    look(lecturer, ada, bo)
    lecturer.press("Reveal")
    expect(first).not_to_contain_text("Ada")
    cy.points(700)
    lecturer.page.locator("#board button", has_text="Ada").click()
    expect(cy.page.locator("#board [aria-pressed=true]")).to_contain_text("Ada")
    look(lecturer, ada, bo)

    lecturer.page.locator("#room-people").click()
    with lecturer.page.expect_download() as download:
        lecturer.press("Download the results")
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [row["activity"] for row in rows] == ["data"] * 2 + ["predict"] * 3 + ["contest"] * 3
    assert {row["nickname"] for row in rows} == {"Ada", "'=Bo", "<i>Cy"}
    lecturer.press("Remove <i>Cy")
    expect(cy.page.locator("#gone")).to_contain_text("removed you")
    lecturer.press("Delete the room")
    expect(ada.page.locator("#gone")).to_contain_text("deleted")
    states = [json.loads(text) for text in ada.heard if isinstance(text, str)]
    assert "Bo" not in str([s for s in states if s.get("room", {}).get("activity") == "data"])
    for person in (lecturer, *students):
        assert person.errors == []
        assert [
            each
            for each in person.requests
            if not each.removeprefix("blob:").startswith(url.rsplit("/", 1)[0])
        ] == []
        person.context.close()


def test_all_four_activities_on_two_servers_behind_a_proxy(browser, campus):
    all_four_activities(browser, campus.url)
    assert campus.served_by_both()
