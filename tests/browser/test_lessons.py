import csv

from playwright.sync_api import expect

from benchmarks.harness import settle

PHONE = {"viewport": {"width": 390, "height": 844}, "user_agent": "Mozilla/5.0 (iPhone) Mobile"}


def open_step(visit, server, lesson, step, **options):
    page = visit(url=f"{server}/lessons?lesson={lesson}&step={step}&lang=en", **options)
    card = page.locator(".st-key-lesson_card")
    expect(card).to_contain_text(f"Step {step} of")
    settle(page)
    return page, card


def press(within, key):
    within.locator(f".st-key-{key} button:visible").click()


def test_the_run_waits_for_the_prediction_then_ends_on_the_quoted_figure(visit, server):
    page, card = open_step(visit, server, "2-networks", 2)
    player = page.get_by_test_id("player")
    expect(player).to_have_attribute("data-epoch", "0")
    expect(player.locator("#picture")).to_be_in_viewport(ratio=1)
    expect(card).to_be_in_viewport(ratio=1)

    card.get_by_text("About 50%").click()
    press(card, "lesson_check")
    expect(card).to_contain_text("Right: About 50%")
    expect(player).to_have_attribute("data-epoch", "300")
    expect(card).to_contain_text(f"{player.locator('#trainScore').inner_text()}, like tossing")
    expect(card).to_contain_text(f"J stays at {player.locator('#trainCost').inner_text()}")

    player.locator("#play").click()
    press(card, "lesson_continue")
    expect(card).to_contain_text("Step 3 of")
    expect(player).to_have_attribute("data-epoch", "0")
    page.wait_for_timeout(300)
    expect(player).to_have_attribute("data-epoch", "0")


def test_answers_outlast_a_language_change_and_a_reload_and_can_be_downloaded(visit, server):
    page, card = open_step(visit, server, "3-backprop", 3)
    card.get_by_role("spinbutton").fill("0.076")
    card.get_by_role("spinbutton").press("Enter")
    expect(card).to_contain_text("Right: 0.07592")
    card.get_by_role("textbox").fill("=它会消失")
    page.get_by_text("中文").click()
    expect(card).to_contain_text("答对了")
    settle(page)

    page.reload()
    expect(card).to_contain_text("答对了")
    expect(card.get_by_role("textbox")).to_have_value("=它会消失")
    expect(page.get_by_test_id("network")).to_have_attribute("data-step", "delta2")

    card.get_by_role("button", name="第 3/11 步").click()
    link = f"{server}/lessons?lesson=3-backprop&step=3&lang=zh"
    expect(page.get_by_test_id("stPopoverBody").get_by_test_id("stCode")).to_have_text(link)
    with page.expect_download() as download:
        page.get_by_role("button", name="下载我的答案").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [rows[2][name] for name in ("预测", "评判", "笔记")] == ["0.076", "答对", "'=它会消失"]
    assert rows[3]["实际结果"] == ""


def test_on_a_phone_the_step_is_above_its_page_and_can_be_restored(visit, server):
    page, card = open_step(visit, server, "1-descent", 1, **PHONE)
    expect(card).to_be_in_viewport(ratio=1)
    press(page, "descent_take")
    expect(page.get_by_test_id("stMain")).to_contain_text("J is 0.9147 here")
    press(card, "lesson_restore")
    expect(page.get_by_test_id("stMain")).to_contain_text("J is 8.628 here")


def test_a_result_replaces_a_run_that_is_still_playing(visit, server):
    page, card = open_step(visit, server, "1-descent", 11)
    player = page.get_by_test_id("player")
    expect(player).not_to_have_attribute("data-epoch", "0")
    press(card, "lesson_skip")
    expect(card).to_contain_text("The engine gives")
    expect(player).to_have_attribute("data-epoch", "200")
    expect(card).to_contain_text(f"cost ends at {player.locator('#trainCost').inner_text()},")
