
// Everything around the board: the words beside it, and then the buttons, keys and touch.

// The words. Verdicts and counts read as `hardtris verify` prints them.

const QUEUE_LENGTH = 6;
const QUEUE_HEIGHT = 20;

/** @param {string} id @returns {HTMLElement} */
const element = (id) => document.getElementById(id);

/** @param {string} tag @param {object} properties @param {object} style @returns {HTMLElement} */
function make(tag, properties, style = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  Object.assign(made.style, style);
  return made;
}

/** @param {string} text @param {string} className */
function showOutcome(text, className) {
  Object.assign(element("outcome"), { textContent: text, className });
}

/** @param {object} data @param {Play} play */
function showRecordedOutcome({ outcome, start }, play) {
  if (outcome.reason) showOutcome(`NOT VERIFIED. ${outcome.text}`, "fault");
  else if (outcome.isWhole) showOutcome("VERIFIED", "verified");
  else showOutcome(`Legal up to piece ${BigInt(start.pieces) + BigInt(play.length)}; the rest was not checked.`, "");
}

/** @param {Player} player @returns {[text: string, className: string]} */
function ownOutcome({ play, state, canMove, isChoosing, refusal, hole }) {
  const { goal, hold, length } = play.game;
  const [shortfall, loss] = [play.shortfall(), play.loss()];
  const piece = state && `piece ${play.counts.pieces + 1n} (${state.kind.letter})`;
  if (!shortfall) return ["Your play meets the goal. Save it for hardtris verify.", "verified"];
  if (play.counts.pieces === BigInt(length)) return [`Lost. goal-not-met: ${shortfall}`, "fault"];
  if (refusal) return [`illegal-move: ${piece} ${refusal}`, "fault"];
  if (state && !canMove) return [`${isChoosing || hold ? "" : "Lost. "}entry-blocked: ${piece} cannot enter the board${isChoosing ? " there" : ""}`, "fault"];
  if (loss) return [`Lost: ${loss}.`, "fault"];
  if (!state) return ["This page holds no more pieces. Save the play, and render it to go on.", ""];
  if (hole && (goal === "clear" || goal === "perfect")) {
    return [`Piece ${hole.piece} shut in ${hole.cells} empty cell${hole.cells === 1 ? "" : "s"}. Unless a row vanishes, the game is lost.`, "warning"];
  }
  return [isChoosing ? "Your turn: choose where it enters." : "Your turn.", ""];
}

/** @param {string | undefined} token @param {number | null} current @param {number | null} faulty Moves; -1 is the token's start. */
function showToken(token, current, faulty) {
  const { start, moves } = token ? parseToken(token) : { start: "", moves: [] };
  const spans = document.createDocumentFragment();
  [start, ...moves].forEach((textContent, i) => {
    spans.append(make("span", { textContent, className: `${i - 1 === current ? "current" : ""} ${i - 1 === faulty ? "fault" : ""}` }));
  });
  const box = element("token");
  box.replaceChildren(spans);
  box.scrollLeft = (box.querySelector(".current") ?? box.lastChild).offsetLeft - box.clientWidth / 2;
}

/** @param {object} kind @param {string} background @param {boolean} isNow @returns {HTMLElement} A piece of the queue, as it enters. */
function shapeOf(kind, background, isNow) {
  const { cells } = kind.orientations[0];
  const { left, bottom, wide, high } = extentOf(cells);
  const size = Math.min(6, Math.floor(QUEUE_HEIGHT / high));
  const shape = make("span", { className: isNow ? "shape now" : "shape", title: kind.letter }, { gridTemplate: `repeat(${high}, ${size}px) / repeat(${wide}, ${size}px)` });
  shape.setAttribute("role", "img");
  shape.append(...cells.map(([x, y]) => make("i", {}, { background, gridArea: `${bottom + high - y} / ${x - left + 1}` })));
  return shape;
}

/** @param {Play} play @param {View} view @param {Flight} flight @param {boolean} isMoving Whether a piece is on its way. */
function showStanding(play, view, flight, isMoving) {
  const { pieces, rows, tetrises, height } = play.counts;
  const { length, hold, queue } = play.game;
  element("position").textContent = isMoving && pieces < BigInt(length) ? `Piece ${pieces + 1n} of ${length}` : `After ${pieces} of ${length}`;
  element("tally").textContent = `pieces ${pieces}, rows ${rows}, tetrises ${tetrises}, height ${height}`;
  const chips = play.upcoming(QUEUE_LENGTH).map((place) => shapeOf(play.kinds.get(queue[place]), view.colourAt(place), place === flight.place));
  if (hold && chips.length > 1) chips.splice(1, 1, " or ", chips[1], chips.length > 2 ? " then " : "");
  element("queue").replaceChildren(...chips);
}

/** Lists the chapters, and marks them on the slider. @param {Chapter[]} chapters @param {number} length @param {(chapter: Chapter) => void} jump */
function showChapters(chapters, length, jump) {
  chapters.forEach((chapter, i) => {
    const { start, name, mark, colour = "" } = chapter;
    const onclick = () => jump(chapter);
    const share = (pieces) => `${(100 * pieces) / Math.max(length, 1)}%`;
    element("chapters").append(make("button", { textContent: name, onclick }, { borderLeftColor: colour }));
    // The lock is one piece long, so its name and the drain's stand above, back to back.
    const isWord = mark === "lock" || mark === "drain";
    const isLast = mark === "drain" && chapters[i - 1]?.mark !== "lock" && start > length / 2;
    const className = isLast ? "drain last" : isWord ? mark : "number";
    const style = isWord ? { left: share(start) } : { left: share(start), width: share((chapters[i + 1]?.start ?? length) - start), background: colour };
    element("marks").append(make("button", { textContent: mark, title: name, ariaLabel: name, className, tabIndex: -1, onclick }, style));
  });
}

// Buttons, keys and touch. The page is either replaying, or in the hands of a Player.

const PIECES_FOR_A_PAGE = 100;
const WIDE_BOARD = 20;
const SPEEDS = [4, 15, 60, 600];
const TICKS_A_SECOND = 30;
const PINCH_FOR_A_STEP = 1.25;
const WHEEL_FOR_A_STEP = 20;
const [REPEAT_DELAY, REPEAT_INTERVAL] = [300, 60];
const DOUBLE_TAP = { milliseconds: 800, pixels: 40 };

const data = JSON.parse(element("data").textContent);
const play = new Play(data);
const view = new View(element("board"), play, data);
const recorded = play.turns;
const initialRows = play.board.rows.length;
// Chapters need to know what every piece did.
if (data.parts.numbers.length > 0) play.seek(Infinity);
const chapters = new Chapters(data.parts, play);
const recordedChapters = chapters.list.filter(({ start }) => start < recorded.length);

/** Browsers restore form fields after Back, so these are the truth, and the fields only show it. */
const page = {
  /** @type {number | null} While the replay runs. */
  timer: null,
  speed: SPEEDS[0],
  follows: true,
  /** Between two pieces, whether to look where the next will land, or where the last did. */
  looksAhead: false,
  /** @type {Player | null} */
  player: null,
  /** @type {Player | null} The reader's play, while the replay is shown again. */
  waiting: null,
  leftAt: 0,
  showsMore: false,
  /** @type {MouseEvent | null} The last click that changed the set of buttons. */
  switchedBy: null,
  chapters,
};

/** @returns {Flight} */
function flight() {
  const { player } = page;
  if (player) {
    const { state, rest, canMove } = player;
    return { state, ghost: canMove ? rest : null, place: play.placeOf(state?.kind.letter), isFault: !canMove, isResting: canMove && rest === state, marksLast: false };
  }
  const { state, fault } = play.current;
  const isMoving = play.frame > 0;
  return { state, ghost: isMoving ? play.frames.at(-1).state : null, place: play.placeOf(play.turns[play.fixed]?.token[0]),
           isFault: Boolean(fault), isResting: play.frame === play.frames.length - 1 && Boolean(state) && !fault, marksLast: !isMoving };
}

/** @param {State} state @returns {boolean} Whether it lies at the top of the initial board, far above the view, as a piece does that passes over a wall. */
function isOverWalls(state) {
  return view.rowsAbove(state) > view.span && cellsOf(state).at(-1)[1] + view.span >= initialRows - Number(play.counts.rows);
}

/** Turns the main pane to where the next piece will land, or to where the last one did. */
function followLanding() {
  const { player } = page;
  const next = player ? player.rest : play.frames.at(-1).state;
  const looksAhead = play.fixed === 0 || (player ? player.steps.length > 1 : page.looksAhead || play.frame > 0);
  if (!page.follows) return;
  if (next && looksAhead && player && next !== player.state && isOverWalls(next)) view.follow(cellsOf(next).map(([x]) => [x, view.bottom + view.mainRows / 2]));
  else if (next && looksAhead) view.follow(cellsOf(next));
  else view.follow(play.fixed > 0 ? play.landedCells(play.fixed - 1) : [[0, 0]]);
}

/** With no room for a lookout, the main pane has to stay with the piece. @param {State | null} state */
function follow(state) {
  view.measure();
  followLanding();
  if (state && page.follows && view.lookoutRows === 0) view.follow(cellsOf(state));
}

function show() {
  const { player } = page;
  const shown = flight();
  document.body.className = player ? "playing" : "replaying";
  showStanding(play, view, shown, Boolean(player) || play.frame > 0);
  if (player) {
    showOutcome(...ownOutcome(player));
    showToken(player.state && tokenOf(player.state), null, null);
  } else {
    const last = play.frames.at(-1);
    showRecordedOutcome(data, play);
    showToken(play.turns[play.fixed]?.token, play.frame > 0 ? play.current.move : null, last.fault ? last.move : null);
  }
  element("chapter").textContent = page.chapters.at(play.fixed)?.name ?? "";
  element("scrub").value = play.fixed;
  element("follow").checked = page.follows;
  element("by-number").checked = view.byNumber;
  element("play").textContent = page.timer === null ? "Play" : "Pause";
  element("speed").textContent = `${page.speed} moves/s`;
  element("resume").hidden = !page.waiting;
  element("enter").disabled = !player?.isChoosing;
  element("refollow").hidden = page.follows;
  element("more").textContent = page.showsMore ? "Close" : "More";
  document.querySelector("aside").classList.toggle("open", page.showsMore);
  follow(shown.state);
  view.draw(shown);
  element("zoom-in").disabled = !view.nextCell(1);
  element("zoom-out").disabled = !view.nextCell(-1);
}

function pause() {
  clearInterval(page.timer);
  page.timer = null;
}

/** @returns {boolean} Whether the piece has moves left, and is not in the main pane yet. */
function isOnItsWay() {
  return play.frame + 1 < play.frames.length && Boolean(play.current.state) && !view.isNear(play.current.state);
}

/** One move, and on through those that are far from the landing. A board that has just lost rows is shown. */
function advance() {
  play.moveOn();
  followLanding();
  if (play.frame === 0 && play.history.at(-1)?.vanished.length > 0) return;
  while (isOnItsWay()) play.frame++;
}

/** One move. Far from the landing, a run of slides counts as one. @param {number} direction 1 or -1. */
function step(direction) {
  if (direction > 0) play.moveOn();
  else play.moveBack();
  followLanding();
  while (play.frame > 0 && isOnItsWay() && play.frames[play.frame + 1].move === play.current.move) play.frame += direction;
}

/** Stops at the next mouth, and where the piece comes into the main pane. @param {Player} player */
function fall(player) {
  player.enter();
  if (player.canMove) player.drop(Math.min(player.rowsToMouth, Math.max(view.rowsAbove(player.state), 0) || Infinity));
}

function start() {
  pause();
  if (play.atEnd) play.seek(0);
  const ticks = Math.min(page.speed, TICKS_A_SECOND);
  page.looksAhead = true;
  page.timer = setInterval(() => {
    for (let i = 0; i < page.speed / ticks; i++) advance();
    if (play.atEnd) pause();
    show();
  }, 1000 / ticks);
}

/** Goes somewhere by hand, which stops the replay. @param {() => void} action @param {boolean} looksAhead */
function go(action, looksAhead = false) {
  pause();
  page.looksAhead = looksAhead;
  action();
}

/** Goes to a place that the reader has named, and looks at it. @param {number} fixed @param {number} frame @param {boolean} looksAhead */
function goTo(fixed, frame = 0, looksAhead = false) {
  page.follows = true;
  go(() => play.seek(fixed, frame), looksAhead);
}

/** @param {Chapter | undefined} chapter */
function jump(chapter) {
  if (chapter && !page.player) goTo(chapter.start, 0, true);
}

/** @returns {boolean} Whether the reader's earlier play may be dropped. */
function mayDiscard() {
  return !page.waiting?.isUnsaved || confirm("Start a new play here, and drop the one that you have not saved?");
}

/** @param {Player | null} player */
function handTo(player) {
  pause();
  Object.assign(page, { player, waiting: player ? null : page.player, follows: true, chapters: player ? new Chapters(data.parts, play) : chapters });
}

/** @param {(player: Player) => void} action @returns {() => void} */
const playing = (action) => () => {
  const before = play.board.version;
  page.player.refusal = "";
  action(page.player);
  if (play.board.version !== before) Object.assign(page, { chapters: new Chapters(data.parts, play), follows: true });
};

function save() {
  const link = make("a", { download: `${element("title").textContent.replace(/\.game$/, "")}-played.cert` });
  link.href = URL.createObjectURL(new Blob([play.certificate()], { type: "application/octet-stream" }));
  link.click();
  page.player.isUnsaved = false;
}

/** @typedef {Object<string, [() => void, ...string[]]>} Actions By the id of its button, if it has one: the action, and its keys. */

/** @type {Actions} */
const always = {
  "zoom-in": [() => view.zoom(1), "+", "="],
  "zoom-out": [() => view.zoom(-1), "-"],
  refollow: [() => (page.follows = !page.follows), "f"],
  more: [() => (page.showsMore = !page.showsMore)],
};

/** @type {Actions} */
const replaying = {
  play: [() => (page.timer === null ? start() : pause()), " "],
  "move-back": [() => go(() => step(-1), true), "arrowleft"],
  "move-on": [() => go(() => step(1)), "arrowright"],
  "piece-back": [() => go(() => play.pieceBack()), "arrowup"],
  "piece-on": [() => go(() => play.pieceOn()), "arrowdown"],
  "page-back": [() => go(() => play.seek(play.fixed - PIECES_FOR_A_PAGE)), "pageup"],
  "page-on": [() => go(() => play.seek(play.fixed + PIECES_FOR_A_PAGE)), "pagedown"],
  "chapter-back": [() => jump(recordedChapters.findLast(({ start }) => start < play.fixed + Math.sign(play.frame))), "["],
  "chapter-on": [() => jump(recordedChapters.find(({ start }) => start > play.fixed)), "]"],
  "to-start": [() => goTo(0), "home"],
  "to-fault": [() => goTo(Infinity, Infinity), "end"],
  speed: [() => {
    page.speed = SPEEDS[(SPEEDS.indexOf(page.speed) + 1) % SPEEDS.length];
    if (page.timer !== null) start();
  }, "s"],
  "take-over": [() => {
    if (!mayDiscard()) return;
    page.leftAt = play.fixed;
    handTo(new Player(play));
  }, "t"],
  resume: [() => {
    play.switchTo(page.waiting.turns, Infinity);
    handTo(page.waiting);
  }],
};

/** @type {Actions} */
const taking = {
  left: [playing((player) => player.slideOrTurn("<")), "arrowleft"],
  right: [playing((player) => player.slideOrTurn(">")), "arrowright"],
  "far-left": [playing((player) => player.glide("<")), "home"],
  "far-right": [playing((player) => player.glide(">")), "end"],
  clockwise: [playing((player) => player.slideOrTurn("c")), "arrowup", "x"],
  anticlockwise: [playing((player) => player.slideOrTurn("a")), "z"],
  "half-turn": [playing((player) => player.slideOrTurn("h")), "a"],
  down: [playing((player) => player.drop(1)), "arrowdown"],
  fall: [playing(fall), "pagedown", "d"],
  land: [playing((player) => player.land()), " "],
  enter: [playing((player) => player.enter()), "enter"],
  swap: [playing((player) => player.swap()), "c"],
  undo: [playing((player) => player.undo()), "u", "backspace"],
  "undo-piece": [playing((player) => player.undoPiece()), "pageup"],
  save: [save],
  "give-back": [() => {
    if (!data.start.hasPlay) return;
    play.switchTo(recorded, page.leftAt);
    handTo(null);
  }, "escape"],
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const key = event.key.toLowerCase();
  const [action] = Object.values({ ...always, ...(page.player ? taking : replaying) }).find((entry) => entry.includes(key)) ?? [];
  // Something that was reached with Tab has its own use for these two.
  const isTaken = (key === " " || key === "enter") && event.target.closest?.("button, summary, [type=checkbox]");
  if ((!action && key !== "escape") || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  // Escape closes the More panel before it does anything else.
  if (key !== "escape" || !page.showsMore) action?.();
  Object.assign(page, { showsMore: false, switchedBy: null });
  show();
}

/** A button that is held down repeats, as a key does. @param {HTMLElement} button @param {() => void} action */
function repeatWhileHeld(button, action) {
  let timer = null;
  const press = (delay) => {
    timer = setTimeout(press, delay, REPEAT_INTERVAL);
    action();
    show();
  };
  button.onpointerdown = () => {
    clearTimeout(timer);
    press(REPEAT_DELAY);
  };
  button.onpointerup = button.onpointerleave = button.onpointercancel = () => clearTimeout(timer);
  button.oncontextmenu = (event) => event.preventDefault();
  button.onclick = (event) => event.detail === 0 && action();
}

/** @param {number} right @param {number} up Both in pixels. */
function look(right, up) {
  page.follows = false;
  view.left += right / view.cell;
  view.bottom += up / view.cell;
}

/** One pointer drags the board, or points into the map. Two pinch. @param {HTMLCanvasElement} canvas */
function listenToBoard(canvas) {
  const pointers = new Map();
  const spread = () => ((a, b) => Math.hypot(a.x - b.x, a.y - b.y))(...pointers.values());
  let pinched = 0;
  let wheeled = 0;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY, isOnMap: view.isOnMap(event.offsetX, event.offsetY) });
    if (pointers.size === 2) pinched = spread();
    canvas.onpointermove(event);
  };
  canvas.onpointermove = ({ pointerId, offsetX: x, offsetY: y }) => {
    const before = pointers.get(pointerId);
    if (!before) return;
    pointers.set(pointerId, { ...before, x, y });
    if (pointers.size === 2) {
      const steps = Math.trunc(Math.log(spread() / pinched) / Math.log(PINCH_FOR_A_STEP));
      if (steps) view.zoom(steps);
      if (steps) pinched = spread();
    } else if (before.isOnMap) {
      page.follows = false;
      view.centre(...view.cellOnMap(x, y));
    } else if (x !== before.x || y !== before.y) {
      look(before.x - x, y - before.y);
    }
    show();
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    // A trackpad's pinch comes as many small turns of the wheel.
    wheeled = event.ctrlKey ? wheeled - event.deltaY : 0;
    if (!event.ctrlKey) look(event.deltaX, -event.deltaY);
    if (Math.abs(wheeled) >= WHEEL_FOR_A_STEP) {
      view.zoom(wheeled);
      wheeled = 0;
    }
    show();
  }, { passive: false });
}

/** The second half of a double tap would hit whichever button has taken the first one's place. @param {MouseEvent} event */
function dropSecondTap(event) {
  const first = page.switchedBy;
  if (!first || event.timeStamp - first.timeStamp > DOUBLE_TAP.milliseconds) return;
  if (Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < DOUBLE_TAP.pixels) event.stopPropagation();
}

function listen() {
  for (const type of ["pointerdown", "click"]) document.addEventListener(type, dropSecondTap, true);
  for (const [id, [action]] of Object.entries({ ...always, ...replaying, ...taking })) {
    if (element(id)?.classList.contains("repeats")) repeatWhileHeld(element(id), action);
    else if (element(id)) element(id).onclick = action;
  }
  element("follow").onclick = always.refollow[0];
  element("by-number").onclick = () => (view.byNumber = !view.byNumber);
  element("scrub").oninput = (event) => {
    page.showsMore = false;
    goTo(Number(event.target.value));
    show();
  };
  document.onclick = (event) => {
    // A label passes its click on to its box.
    if (event.target.closest("label") && !event.target.closest("input")) return;
    // After a click with the mouse, Space should play and not press the same thing again.
    if (event.detail > 0) document.activeElement.blur();
    if (event.detail > 0 && event.target.closest("#take-over, #resume, #give-back")) page.switchedBy = event;
    if (!event.target.closest("#more, summary")) page.showsMore = false;
    show();
  };
  document.onkeydown = onKey;
  listenToBoard(element("board"));
  new ResizeObserver(show).observe(element("board"));
  window.onpageshow = show;
  window.onbeforeunload = (event) => {
    if ((page.player ?? page.waiting)?.isUnsaved) event.preventDefault();
  };
}

function describe() {
  const { game, parts, start } = data;
  const hasHalfTurns = game.kinds.some(({ orientations }) => orientations.some(({ h }) => h[1].length > 0));
  const needs = { play: start.hasPlay, hold: game.hold, entry: game.entryAny, wide: game.width > WIDE_BOARD, half: hasHalfTurns || game.entryAny,
                  fault: play.length < recorded.length, numbers: parts.numbers.length > 0, chapters: recordedChapters.length > 0 };
  for (const part of document.querySelectorAll("[data-needs]")) part.hidden = !needs[part.dataset.needs];
  element("rules").textContent = `size ${game.width} x ${game.height}, ${game.rules}`;
  element("scrub").max = play.length;
  showChapters(recordedChapters, play.length, jump);
}

describe();
listen();
play.seek(data.start.step, data.start.step > play.length ? Infinity : 0);
if (!data.start.hasPlay) handTo(new Player(play));
show();
