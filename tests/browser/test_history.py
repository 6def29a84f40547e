"""Back, Forward, Undo and Redo."""

import pytest
from playwright.sync_api import expect

from benchmarks.harness import go_to, select, settle, unfold


def entries(page):
    settle(page)
    return page.evaluate("history.length")


@pytest.mark.long
def test_each_action_is_one_step_back_and_the_trained_run_returns(visit):
    page = visit()
    player = page.get_by_test_id("player")
    # While a page is being replaced, the old one's control is still there.
    activation = page.get_by_label("Activation", exact=True).first
    assert entries(page) == 2  # a new tab's blank page, and this one
    page.locator("#play").click()
    expect(player).not_to_have_attribute("data-epoch", "0")
    page.locator("#play").click()
    settle(page)
    epoch = player.get_attribute("data-epoch")

    unfold(page, "Model and training")
    select(page, "Activation", "ReLU")
    expect(player).to_have_attribute("data-epoch", "0")
    assert entries(page) == 3
    go_to(page, "Your data")
    expect(page.get_by_role("radio", name="Draw")).to_be_visible()
    assert entries(page) == 4
    page.get_by_role("radio", name="Draw").click()
    expect(page.locator(".paper")).to_be_visible()
    assert entries(page) == 5

    page.go_back()
    expect(page.locator(".paper")).to_have_count(0)
    page.go_back()
    expect(player).to_be_visible()
    expect(activation).to_have_value("ReLU")
    page.go_back()
    expect(activation).to_have_value("tanh")
    expect(player).to_have_attribute("data-epoch", epoch)
    page.go_forward()
    expect(activation).to_have_value("ReLU")
    assert entries(page) == 5

    page.get_by_role("button", name="Undo").click()
    expect(player).to_have_attribute("data-epoch", epoch)
    page.get_by_role("button", name="Redo").click()
    expect(activation).to_have_value("ReLU")
    page.reload()  # a new session, which has only the addresses to go by
    settle(page)
    unfold(page, "Model and training")
    expect(activation).to_have_value("ReLU")
    page.go_back()
    expect(activation).to_have_value("tanh")


@pytest.mark.long
def test_the_layers_menu_stays_open_through_edits(visit):
    page = visit()
    unfold(page, "Model and training")
    page.get_by_role("button", name="Layers").click()
    page.get_by_role("button", name="Add a layer", exact=True).last.click()
    expect(page.get_by_role("button", name="Layers")).to_contain_text("8-8-8")
    third = page.get_by_role("spinbutton", name="layer 3")
    third.fill("5")
    third.press("Enter")
    expect(page.get_by_role("button", name="Layers")).to_contain_text("8-8-5")
    settle(page)
    expect(third).to_be_visible()


def test_the_share_menu_shows_whole_and_leaves_the_page_links_in_reach(visit):
    page = visit("lessons", viewport={"width": 1366, "height": 768})
    page.get_by_role("button", name="Save and share").click()
    last = page.get_by_role("link", name="Experiments and report")
    expect(page.locator(".st-key-open_file input")).to_be_attached()
    expect(last).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(last).to_be_hidden()
    page.get_by_role("link", name="Playground").click(trial=True)
    expect(page.get_by_role("tooltip")).to_have_count(0)
