"""The HTML replay: its data, and the page itself in headless Chromium and Firefox."""

import json
import os
import random
import re
import unittest

from browser import CHROMIUM, DESKTOP, FIREFOX, PHONE, PHONE_ON_ITS_SIDE, SMALL_PHONE, TABLET, Chromium, Firefox
from harness import CASES, SANITIZED, CommandTest

SCALE = int(os.environ.get("HARDTRIS_TEST_SCALE", "1"))

# The page's own referee plays each recorded token, and says what it finds.
JUDGE = """(data) => {
  const p = new Play(data), landings = [], boards = [];
  const board = () => JSON.stringify(Array.from({length: p.game.width * p.game.height},
    (_, i) => p.board.cellAt(i % p.game.width, Math.floor(i / p.game.width))));
  let last = {};
  for (let piece = 0; piece < p.turns.length && !last.fault; piece++) {
    p.seek(piece);
    boards.push(board());
    last = p.fly(true).at(-1);
    landings.push(last.fault ? null : [last.state.x, last.state.y, last.state.orientation]);
  }
  p.seek(Infinity);
  const shortfall = p.shortfall(), counts = Object.values(p.counts).map(String);
  const goesBack = boards.reverse().every((before, i) => (p.seek(boards.length - 1 - i), board() === before));
  return {landings, counts, goesBack, shortfall, reason: last.fault ?? (shortfall ? "goal-not-met" : null), move: last.move};
}"""

# Presses buttons at random, and returns the saved play.
FUMBLE = """(data, seed) => {
  const below = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const p = new Play(data), player = new Player(p);
  const moves = [..."<<>>cah"].map((symbol) => () => player.slideOrTurn(symbol));
  moves.push(() => player.drop(1), () => player.drop(1 + below(4)), () => player.enter(), () => player.swap(),
             () => player.undo(), () => player.land(), () => below(9) || player.undoPiece());
  for (let i = 0; i < 150; i++) moves[below(moves.length)]();
  return {text: p.certificate(), counts: Object.values(p.counts).map(Number), shortfall: p.shortfall()};
}"""

# Goes through the play, and counts the moments at which no pane has the piece. Now and then it draws, and looks at the pixels too.
WATCH = """(move, drawsEvery) => {
  const seen = {ticks: 0, missed: 0}, box = view.canvas.getBoundingClientRect();
  const isPainted = (pane, {state, place}) => cellsOf(state).every(([x, y]) => {
    const [left, top] = [view.xOf(x, pane), view.yOf(y, pane)].map((pixel) => pixel + (view.cell >> 1));
    const colour = [...view.pen.getImageData(left, top, 1, 1).data].slice(0, 3).map((byte) => byte.toString(16).padStart(2, "0"));
    const isPale = play.board.rowsFilledBy(cellsOf(state)).includes(y);
    return document.elementFromPoint(box.left + left, box.top + top) === view.canvas && (isPale || `#${colour.join("")}` === view.colourAt(place));
  });
  for (goTo(0, 0, true); !play.atEnd; move()) {
    const shown = flight(), draws = seen.ticks++ % drawsEvery === 0;
    if (draws) show();
    else follow(shown.state), view.arrange(shown.state);
    seen.missed += !view.panes.some((pane) => view.holds(pane, cellsOf(shown.state)) && (!draws || isPainted(pane, shown)));
  }
  return seen;
}"""
IS_IN_SIGHT = "view.panes.some((pane) => view.holds(pane, cellsOf(flight().state)))"


def data_of(page):
    return json.loads(re.search(r'<script id="data" type="application/json">(.*?)</script>', page)[1])


def random_piece(chance, size):
    cells = [(0, 0)]
    while len(cells) < size:
        (x, y), (dx, dy) = chance.choice(cells), chance.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])
        cells += [(x + dx, y + dy)] * ((x + dx, y + dy) not in cells)
    return " ".join(f"{x},{y}" for x, y in cells)


def random_game(chance):
    """With kicks that may jump walls or climb, and rows that may be empty."""
    width, sizes = chance.randint(3, 5), {letter: chance.randint(1, 5) for letter in "AT"}
    lines = [f"size {width} {chance.randint(7, 10)}", f"rotation {chance.choice(['instant', 'srs', 'srs+', 'nes'])}",
             f"agility {chance.choice(['free', 'free', '1', '3', 'hard-drop', '20g'])}",
             f"goal {chance.choice(['clear', 'survive', 'rows 1', 'tetrises 1', 'pieces 3', 'height 7', 'perfect 1'])}"]
    lines += [line for line in ("entry any", "hold yes") if chance.random() < 0.5]
    lines += [f"piece {letter} " + " | ".join(random_piece(chance, size) for _ in range(chance.choice([1, 2, 4]))) for letter, size in sizes.items()]
    lines += [f"kicks AT {start} {end} " + " ".join(f"{chance.randint(-2, 2)},{chance.randint(-2, 3)}" for _ in range(chance.randint(1, 4)))
              for start in range(4) for end in range(4) if start != end and chance.random() < 0.6]
    rows = ["".join(chance.sample("." + "".join(chance.choices(chance.choice([".", ".##"]), k=width - 1)), width)) for _ in range(chance.randrange(4))]
    return "\n".join([*lines, "board", *rows, "pieces", " ".join(chance.choices("AATTIJ", k=6))])


def spoil(chance, tokens):
    """One token gets more moves, or loses some, or another kind or entry."""
    at = chance.randrange(len(tokens))
    start, moves = re.match(r"(.:(?:@\d,\d+)?)(.*)!", tokens[at]).groups()
    more = "".join(chance.choices(["<", ">", "<>", ">2", "c", "a", "h", "c99999999999999999999", "v", "v3", "!", "!-1", "!-7"], k=chance.randint(1, 4)))
    changed = chance.choice([f"{start}{moves}{more}!"] * 5 + [f"{start}{more}", f"{chance.choice('ATQ')}{start[1:]}!", f"{start[:2]}@1,2!", f"{start[:2]}!"])
    return [*tokens[:at], changed, *tokens[at + 1:]]


class Base(CommandTest):
    def page(self, *arguments):
        return self.hardtris("render", *arguments, "--format", "html").stdout

    def reduced(self, numbers, *options):
        self.hardtris("reduce", "-", *options, "-o", "r.game", stdin=numbers)
        self.hardtris("certify", "r.game", "-o", "r.cert")
        return "r.game", "r.cert"


class InAnyBrowser:
    @classmethod
    def setUpClass(cls):
        cls.browser = cls.start()
        cls.addClassCleanup(cls.browser.close)

    def open(self, *arguments, size=DESKTOP):
        self.browser.open(self.write("a.html", self.page(*arguments)), size)
        return self.browser

    def texts(self, *names):
        return [self.browser.text(f"#{name}") for name in names]

    def test_every_construction_on_every_screen(self):
        for name in ("dhl", "bhk", "roof", "temprano", "narrow", "flat"):
            browser = self.open(*self.reduced("4 4 5 4 4 5", "--construction", name))
            for size in (SMALL_PHONE, PHONE_ON_ITS_SIDE, TABLET, DESKTOP):
                with self.subTest(name=name, size=size):
                    browser.resize(size)
                    browser.until(f"innerWidth === {size[0]} && innerHeight === {size[1]}")
                    seen = browser.value(f"({WATCH})(advance, 500)")
                    self.assertGreaterEqual(seen["ticks"], 50)
                    self.assertEqual(seen["missed"], 0)
                    *truths, cell, rows = browser.value(f"""(() => {{
                        const isFree = (button) => ((box) => button === document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))(button.getBoundingClientRect());
                        const areFree = () => [...document.querySelectorAll("nav > button, footer > button")].filter((button) => button.offsetParent).every(isFree);
                        const truths = [(goTo(20), show(), {IS_IN_SIGHT}), areFree(), (replaying["take-over"][0](), show(), {IS_IN_SIGHT}), areFree()];
                        const sizes = [view.cell, view.main.rows];
                        taking["give-back"][0]();
                        return [...truths, ...sizes]; }})()""")
                    self.assertEqual(truths, [True] * 4)
                    self.assertGreaterEqual(cell, 8)
                    self.assertGreaterEqual(rows, 8)

    def test_a_piece_is_steered_into_a_far_bucket(self):
        for name, keys in (("narrow", ["ArrowRight", "d", "d", "ArrowLeft", "ArrowLeft", "ArrowLeft", " "]), ("flat", ["Home", "d", "End", " "])):
            browser = self.open(*self.reduced("4 4 5 4 4 5", "--construction", name), size=SMALL_PHONE)
            intended = browser.value("play.landedCells(0)")
            for key in ("t", *keys):
                browser.press(key)
                self.assertTrue(browser.value(IS_IN_SIGHT), key)
            self.assertEqual([browser.value("play.landedCells(0)"), *self.texts("outcome")], [intended, "Your turn."])
            browser.value("page.player.isUnsaved = false")

    def test_the_buttons_of_a_small_phone(self):
        game = self.game("size 4 400\nboard\npieces\nOTO")
        browser = self.open(game, self.certificate("O:<! T:v200>9"), size=SMALL_PHONE)
        self.assertEqual(browser.value("[...element('queue').children].map((shape) => [shape.title, shape.children.length])"), [["O", 4], ["T", 4], ["O", 4]])
        browser.value("(look(0, 1e6), show())")
        browser.click("#more")
        self.assertTrue(browser.point("#rules"))
        browser.click("#to-fault")
        self.assertTrue(browser.point("#board") and browser.value("play.current.fault && view.isNear(play.current.state)"))
        # Both taps are made within the page, so that a slow machine cannot part them.
        self.assertEqual(browser.value("""(({x, y}) => [1, 2].map((detail) => {
            document.elementFromPoint(x, y).dispatchEvent(new MouseEvent("click", {bubbles: true, clientX: x, clientY: y, detail}));
            return [document.body.className, page.switchedBy.detail]; }))(%s)""" % json.dumps(browser.point("#take-over", 0.9))), [["playing", 1]] * 2)


@unittest.skipUnless(FIREFOX, "needs firefox")
@unittest.skipIf(SANITIZED, "a sanitizer sees nothing in the browser")
class InFirefox(InAnyBrowser, Base):
    start = Firefox


@unittest.skipUnless(CHROMIUM, "needs chromium")
@unittest.skipIf(SANITIZED, "a sanitizer sees nothing in the browser")
class InChromium(InAnyBrowser, Base):
    start = Chromium

    def pixel(self, x, y):
        return bytes(self.browser.value(
            f"[...view.pen.getImageData(view.xOf({x}) + view.cell / 2, view.yOf({y}) + view.cell / 2, 1, 1).data]")[:3]).hex()

    def assert_agrees(self, game, play):
        data, report = data_of(self.page(game, play)), self.report("verify", game, play, code=(0, 1))
        found, case = self.browser.value(f"({JUDGE})({json.dumps(data)})"), game.read_text() + play.read_text()
        self.assertEqual(found["landings"], [landing for _, landing in data["play"]["pieces"]], case)
        self.assertEqual((found["reason"], found["counts"], found["goesBack"]),
                         (report["reason"], [str(report[name]) for name in ("pieces", "rows", "tetrises", "height")], True), case)
        if report["fault"]:
            self.assertEqual(found["move"] + 1, report["fault"]["move"] or 0, case)
        elif report["reason"]:
            self.assertEqual(f"goal-not-met: {found['shortfall']}", data["outcome"]["text"], case)
        return report["reason"]

    def assert_plays_legally(self, game, seed):
        played = self.browser.value(f"({FUMBLE})({json.dumps(data_of(self.page(game)))}, {seed})")
        report = self.report("verify", game, self.write("a.cert", played["text"]), code=(0, 1))
        self.assertEqual([report[name] for name in ("reason", "pieces", "rows", "tetrises", "height")],
                         ["goal-not-met" if played["shortfall"] else None, *played["counts"]], game.read_text() + played["text"])
        return played["text"].splitlines()[1:-1]

    def test_the_referee_agrees_with_verify_on_the_stored_cases(self):
        games = sorted((CASES / "verify").glob("[0-9d]*.game")) + sorted((CASES / "rules").glob("verify-*.game"))
        self.open(games[0])
        self.assertEqual(len({self.assert_agrees(game, game.with_suffix(".cert")) for game in games}), 8)
        self.assertGreater(sum(len(self.assert_plays_legally(game, 1)) for game in sorted((CASES / "rules").glob("*.game"))), 60)

    def test_random_plays_under_random_tables(self):
        chance, reasons = random.Random(1), []
        self.open(self.game(random_game(chance)))
        for seed in range(1, 50 * SCALE + 1):
            game = self.game(random_game(chance))
            tokens = self.assert_plays_legally(game, seed)
            reasons += [self.assert_agrees(game, self.certificate(" ".join(spoil(chance, tokens)))) for _ in range(2) if tokens]
        self.assertLessEqual({"cycle", "illegal-move", "wrong-piece", "goal-not-met"}, set(reasons))

    def test_steps_slider_and_back(self):
        browser = self.open(*self.reduced("4 4 5 4 4 5"), "--step", 150)
        self.assertEqual(self.texts("position", "outcome", "chapter", "tally"),
                         ["After 150 of 935", "VERIFIED", "Number 2 (4), in bucket 1", "pieces 150, rows 0, tetrises 0, height 490"])
        self.assertEqual([self.pixel(0, 182), self.pixel(3, 184)], ["ec7470", "fff0b3"])
        browser.click("#speed", "#by-number")
        browser.press("ArrowDown", "PageDown", "ArrowUp", "ArrowRight")
        self.assertEqual([*self.texts("position", "speed"), browser.text("#token .current")], ["Piece 251 of 935", "15 moves/s", "v2"])
        browser.click_at(browser.point("#scrub", 0.005))
        self.assertEqual(browser.value("[play.fixed, play.frame]"), [0, 0])
        browser.press(*"+" * 12, "-")
        self.assertEqual(browser.value("view.cell"), 32)
        browser.press("End")
        self.assertEqual(self.texts("position", "tally"), ["After 935 of 935", "pieces 935, rows 490, tetrises 122, height 490"])
        browser.load("Page.navigate", url=self.write("other.html", "<p>Elsewhere").as_uri())
        history = browser.call("Page.getNavigationHistory")
        browser.call("Page.navigateToHistoryEntry", entryId=history["entries"][history["currentIndex"] - 1]["id"])
        browser.wait_for_page("a.html")
        self.assertTrue(browser.value("Number(element('scrub').value) === play.fixed && element('by-number').checked === view.byNumber"))

    def test_playing_keeps_the_view_where_pieces_land(self):
        browser = self.open(*self.reduced("4 4 5 4 4 5"))
        browser.press("s", "s", "s", " ")
        browser.until("play.fixed > 5")
        browser.press(" ", "Home")
        ticks, away, jumps = browser.value("""(() => {
            const seen = [0, 0, 0];
            for (page.looksAhead = true; play.fixed < 400; seen[0]++) {
              const before = view.bottom;
              advance();
              seen[1] += !view.isNear(play.current.state);
              seen[2] += view.bottom !== before;
            }
            return seen; })()""")
        self.assertEqual((self.texts("play"), away), (["Play"], 0))
        self.assertGreater(ticks, 400)
        self.assertLess(jumps, 40)

    def test_the_piece_stays_in_sight_on_odd_boards_and_at_any_zoom(self):
        tall = "piece A " + " ".join(f"0,{y}" for y in range(-4, 5))
        for head, pieces, tokens in ((f"size 300 300\n{tall}", "AAA", "A:<100! A:v9>140! A:v200c<90!"), ("size 2000 5", "OO", "O:<999! O:>999!"),
                                     ("size 40 20\nentry any", "OOO", "O:@0,0! O:@0,38<30! O:@0,20!"), ("size 4 9000", "OO", "O:v4000<! O:>!")):
            browser = self.open(self.game(f"{head}\ngoal survive\nboard\npieces\n{pieces}"), self.certificate(tokens), size=SMALL_PHONE)
            for _ in range(3):
                self.assertEqual(browser.value(f"({WATCH})(() => step(1), 50)")["missed"], 0, head)
                browser.press("+", "+", "+")

    def test_a_lost_game_says_so(self):
        for head, keys, said in (("size 4 8\nboard\n..##\n..##\npieces\nOOO", ["ArrowRight", " "], "Your turn."),
                                 ("size 4 8\nboard\n..##\n..##\npieces\nOOO", [" ", " "], "Lost: the rows lack 12 cells, and the pieces that are left have only 4."),
                                 ("size 4 8\nboard\n#.##\npieces\nOOOOOO", [" "], "Piece 1 shut in 1 empty cell. Unless a row vanishes, the game is lost."),
                                 ("size 4 8\ngoal height 3\nboard\npieces\nOOO", [" ", " "], "Lost: the height reached 4, and may be at most 3."),
                                 ("size 4 8\ngoal tetrises 1\nboard\npieces\nOOOOO", ["ArrowLeft", " ", "ArrowRight", " "],
                                  "Lost: the goal is tetrises 1, and the cells suffice for at most 0."),
                                 ("size 4 3\ngoal survive\nboard\npieces\nOO", [" "], "Lost. entry-blocked: piece 2 (O) cannot enter the board"),
                                 ("size 4 4\nboard\npieces\nO", [" "], "Lost. goal-not-met: the board is not empty at the end, but 2 high")):
            self.open(self.game(head)).press(*keys)
            self.assertEqual(self.texts("outcome"), [said])

    def test_no_winning_play_is_called_lost(self):
        games = [game for game in sorted((CASES / "verify").glob("[0-9d]*.game")) + sorted((CASES / "rules").glob("verify-*.game"))
                 if self.report("verify", game, game.with_suffix(".cert"), code=(0, 1))["verified"]]
        self.open(games[0])
        for game in games:
            self.assertEqual(self.browser.value(f"""((p) => Array.from({{length: p.length + 1}}, (_, i) => (p.seek(i), p.loss())).join(""))(
                new Play({json.dumps(data_of(self.page(game, game.with_suffix(".cert"))))}))"""), "", game)
        self.assertGreater(len(games), 5)

    def test_chapters_and_the_opening_of_the_lock(self):
        numbers = [f"Number {i + 1} ({a}), in bucket {i // 3 + 1}" for i, a in enumerate([4, 4, 5, 4, 4, 5])]
        for name, ending in (("narrow", ["Closing pieces", "The drain"]), ("roof", []), ("dhl", ["Closing pieces", "The lock", "The drain"])):
            browser = self.open(*self.reduced("4 4 5 4 4 5", "--construction", name))
            self.assertEqual(browser.value("[...element('marks').children].map((mark) => mark.title)"), numbers + ending)
        browser.press("]", "]", "]", "[")
        self.assertEqual(self.texts("position", "chapter"), ["After 250 of 935", numbers[2]])
        browser.click("#marks .lock")
        self.assertEqual([*self.texts("chapter"), self.pixel(14, 489), self.pixel(14, 488)], ["The lock", "ffd3bd", "737b85"])
        browser.press("ArrowDown", "ArrowDown")
        self.assertEqual([*self.texts("chapter"), self.pixel(13, 487), self.pixel(14, 487)], ["The drain", "737b85", "ffffff"])

    def test_a_stray_play_shows_the_number_that_is_split(self):
        self.hardtris("reduce", "-", "--raw", "--construction", "temprano", "-o", "r.game", stdin="4 4 5 4 4 5")
        stray = self.write("stray.game", (self.folder / "r.game").read_text().replace("goal clear", "goal pieces 2"))
        self.open(stray, self.certificate("J:<2! T:>2!"))
        self.assertIn("split over buckets 1 and 2", self.browser.text("#chapters"))

    def test_faults_read_as_in_verify_and_text_stays_text(self):
        words = "</script><!-- <img src=x> &amp; {{data}} é"
        game = self.game(f"size 4 6\nmeta <b> {words}\nboard\npieces\nOO", "<i>{{meta}}.game")
        for tokens, position, marked in (("O:<! O:!>2<", "Piece 2 of 2", ">2"), ("O:<! O:>! O:!", "After 2 of 2", "O:")):
            browser = self.open(game, self.certificate(tokens))
            browser.click("#to-fault")
            said = self.hardtris("verify", game, "a.cert", code=1).stdout.replace("\nc ", "\n").splitlines()
            self.assertEqual([*self.texts("outcome", "tally", "position"), browser.text("#token .current.fault")],
                             [f"NOT VERIFIED. {said[1]}", said[-1], position, marked])
        self.assertEqual([browser.text(name) for name in ("h1", "#meta dt", "#meta dd")], ["<i>{{meta}}.game", "<b>", words])

    def test_taking_over_deep_in_a_play_by_keys(self):
        game = self.game(f"size 4 6\nhold yes\ngoal rows {10**30 + 1}\nboard\npieces\nI (O)*{10**30}")
        browser = self.open(game, self.certificate(f"(O:<! O:>!)*{10**30 // 2}"), "--pieces", f"{10**30}:")
        browser.press("t", "ArrowLeft", "ArrowRight", " ", "u", "u", "c", "ArrowRight", "ArrowRight")
        self.assertEqual(self.texts("outcome"), [f"illegal-move: piece {10**30} (I) cannot slide there"])
        browser.press("c", "ArrowLeft", "ArrowRight", "ArrowRight", " ", "Escape")
        browser.click("#resume")
        browser.press(" ")
        self.assertIn("meets the goal", browser.text("#outcome"))
        browser.click("#save")
        self.hardtris("verify", game, self.write("saved.cert", browser.download("a-played.cert")))

    def test_taking_over_keeps_the_view_on_the_buckets(self):
        self.hardtris("reduce", "-", "-o", "a.game", stdin="4 4 5 4 4 5")
        self.hardtris("certify", "a.game", "-o", "a.cert")
        browser = self.open("a.game", "a.cert", "--step", 140)
        start = browser.value("view.main.bottom")
        for key in ("t", "ArrowDown", "ArrowDown", "z", *["ArrowLeft"] * 7, " "):
            browser.press(key)
            self.assertLess(browser.value("view.main.bottom"), start + 20, key)
        self.assertEqual(browser.value("[play.fixed, play.landedCells(140).every(([, y]) => y >= view.main.bottom && y < view.main.bottom + view.main.rows)]"), [141, True])
        turn = "element('board').dispatchEvent(new WheelEvent('wheel', {ctrlKey: true, deltaY: %d})) && view.cell"
        before = browser.value("view.cell")
        self.assertEqual((browser.value(turn % -2), browser.value(turn % -100) > before), (before, True))

    def test_a_game_alone_is_played_by_touch(self):
        game = self.game("size 2 5\nrotation srs\nentry any\ngoal perfect 4\nboard\npieces\nIIO")
        browser = self.open(game, size=PHONE)
        browser.click("#zoom-out", "#land", "#right", "#land", "#undo", "#land")
        self.assertEqual([*self.texts("tally"), browser.value("view.cell")], ["pieces 2, rows 4, tetrises 1, height 4", 32])
        self.assertTrue(all(browser.point(name) for name in ("#outcome", "#token", "#tally")))
        browser.click("#save")
        self.hardtris("verify", game, self.write("saved.cert", browser.download("a-played.cert")))


class Written(Base):
    def test_the_page_loads_nothing(self):
        self.assertNotRegex(self.page(*self.reduced("1 1 1")), r"https?:|\bsrc=|\bhref=|url\(|@import")

    def test_a_range_holds_the_same_pieces_as_the_whole(self):
        files = self.reduced("4 4 5 4 4 5")
        whole, part = (data_of(self.page(*files, *more)) for more in ([], ["--pieces", "333:850", "--step", 340]))
        spelled = [[(data["play"]["tokens"][token], *rest) for token, *rest in data["play"]["pieces"]] for data in (whole, part)]
        self.assertEqual(spelled[1], spelled[0][332:850])
        self.assertEqual((part["start"]["pieces"], part["start"]["step"], part["outcome"]["isWhole"]), ("332", 8, False))

    def test_a_play_of_any_length_can_be_replayed_in_part(self):
        files = self.game(f"size 4 6\nboard\npieces\n(O)*{10**30}"), self.certificate(f"(O:<! O:>!)*{10**30 // 2}")
        self.assertIn("--pieces", self.hardtris("render", *files, "-o", "a.html", code=3).stderr)
        data = data_of(self.page(*files, "--pieces", f"{10**30 - 2}:"))
        self.assertEqual([landing[0] for *_, landing in data["play"]["pieces"]], [2, 0, 2])
        self.assertTrue(data["outcome"]["isWhole"] and not data["outcome"]["reason"])

    def test_refusals(self):
        game, play = self.game("size 4 6\nboard\npieces\nOO"), self.certificate("O:<9 O:!")
        tall = self.game(f"size 4 {10**30}\nboard\npieces\nOO", "tall.game")
        for code, words, *arguments in ((2, "needs a certificate", game, "--pieces", "1:"), (3, "SVG", tall, play),
                                        (2, "no piece 3", game, play, "--pieces", "3:"),
                                        (1, "fails before", game, play, "--pieces", "2:"),
                                        (2, "outside", game, play, "--pieces", "1:1", "--step", 2),
                                        (2, "still pictures", game, play, "--rows", "0:1")):
            self.assertIn(words, self.hardtris("render", *arguments, "-o", "a.html", code=code).stderr)
        self.assertFalse((self.folder / "a.html").exists())
