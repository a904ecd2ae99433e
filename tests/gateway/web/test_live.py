"""`--web` in Chromium, and play there."""

import re
import shlex

from playwright.sync_api import expect

from tests.support.browser import PHONE, is_too_wide, url_of
from tests.support.programs import RANDOM_BOT, XML_PROXY, play_first_moves

from .support import GAMES, play_from_the_list


def answer_one_request(bot):
    text = bot.through("MOVE_REQUEST|\n")
    bot.send(text.rpartition("BEGIN|LegalMoves\n")[2].partition("\n")[0] + "\n")


def test_a_live_game_is_followed_and_kept_after_the_end(stage, pages):
    proxy = stage.start(*XML_PROXY, "--engine", "sheep", "--no-timeout", "--pp", 0, "--web", 0)
    page = pages.open(url_of(proxy))
    caption = page.locator("#caption")
    expect(caption).to_have_text("Waiting for a game…")
    bot = stage.connect(proxy.port)
    answer_one_request(bot)
    expect(caption).to_contain_text("Turn 2 ")
    expect(page.locator("#board svg").first).to_be_visible()
    page.keyboard.press("ArrowLeft")
    play_first_moves(bot)
    assert proxy.status() == 0
    expect(page.locator("#tools")).to_contain_text("ended")
    expect(caption).to_contain_text("Turn 1 ")
    page.keyboard.press("End")
    expect(caption).to_contain_text("final position")
    expect(page.locator("#outcome table b")).to_have_count(2)


def test_serve_and_proxy_show_their_clients_and_move_on_to_the_next_game(stage, pages):
    server = stage.turnwire("serve", "piranhas", "--listen", 0, "--no-timeout", "--web", 0)
    address = f"127.0.0.1:{server.port}"
    proxy = stage.turnwire(
        "proxy", "socha", "--connect", address, "--format", "native", "--listen", 0, "--web", 0
    )
    served, relayed = pages.open(url_of(server)), pages.open(url_of(proxy))
    expect(relayed.locator("#caption")).to_have_text("Waiting for a game…")
    for games in (1, 2):
        winner, leaver = stage.connect(proxy.port), stage.connect(server.port)
        for client in (winner, leaver):
            client.send("<protocol><join/>")
        for client in (winner, leaver):
            client.through("memento")
        leaver.close()
        winner.through('"result"')
        winner.close()
        for page, count in ((served, 2 * games), (relayed, games)):
            options = page.locator("#tools option")
            expect(options).to_have_text([re.compile("win|loss|no result")] * count)
            expect(page.locator("#caption")).to_contain_text("final position")
    expect(relayed.locator("#tools select")).to_have_value("1")
    expect(relayed.locator(".leg.bot")).to_contain_text("What a bot would see")


def test_end_resumes_following(stage, pages):
    server = stage.turnwire("serve", "piranhas", "--listen", 0, "--no-timeout", "--web", 0)
    page = pages.open(url_of(server))
    picker = page.get_by_label("Game", exact=True)

    def begin_game(number):
        clients = [stage.connect(server.port) for _ in range(2)]
        for client in clients:
            client.send("<protocol><join/>")
        expect(picker.locator("option", has_text="running")).to_have_count(2)
        expect(picker.locator("option")).to_have_count(2 * number)
        return clients

    def end_game(clients):
        for client in clients:
            client.close()
        expect(picker.locator("option", has_text="running")).to_have_count(0)

    end_game(begin_game(1))
    picker.select_option("1")
    second = begin_game(2)
    expect(picker).to_have_value("1")
    page.keyboard.press("End")
    expect(picker).to_have_value("2")
    end_game(second)
    begin_game(3)
    expect(picker).to_have_value(re.compile("[45]"))


def test_the_first_page_offers_each_game_and_a_reload_keeps_the_seat(first_page, pages):
    page = pages.open(first_page, viewport=PHONE)
    expect(page.locator(".offer h2")).to_have_text([game.title() for game in GAMES])
    assert not is_too_wide(page)
    page.get_by_role("region", name="gomoku").get_by_label("Seat").select_option("white")
    page.get_by_label("Play gomoku").click()
    expect(page.locator("#caption")).to_contain_text("you are white")
    play_from_the_list(page)
    expect(page.locator(".counter")).to_have_text("4 / 4")
    page.reload()
    expect(page.locator(".counter")).to_have_text("4 / 4")
    play_from_the_list(page)
    expect(page.locator(".counter")).to_have_text("6 / 6")
    with page.expect_popup() as popup:
        page.get_by_role("link", name="Messages").click()
    expect(popup.value.locator("#chart .move")).to_have_count(2)


def test_a_person_plays_a_whole_game_against_their_own_bot(stage, pages):
    opponent = ["--opponent", shlex.join(RANDOM_BOT), "--move-time", 60, "--seed", 1]
    game = stage.turnwire("play", "jaipur", "--human", "--web", 0, "--turn-limit", 2, *opponent)
    page = pages.open(url_of(game))
    caption = page.locator("#caption")
    expect(page.get_by_label("Time left")).to_be_visible()
    while True:
        expect(caption).to_contain_text(re.compile("Your move|Game over"))
        if "Game over" in caption.inner_text():
            break
        play_from_the_list(page)
    assert game.status() == 0
    outcome = game.says(r"game over: (\w+)")[1]
    headline = {"win": "You win!", "loss": "You lose", "draw": "A draw"}[outcome]
    expect(page.locator("#outcome h3")).to_have_text(headline)
    expect(page.locator("#notices")).to_be_empty()
