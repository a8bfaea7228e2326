
// The state of the page: a board, a play on it, the reader's own play, and the chapters of a reduction.
// Nothing here touches the screen.

// A board whose cells remember the piece that filled them.

/** @typedef {string | number[]} Row Hexadecimal digits until a piece lands in it. */
/** @typedef {[x: number, y: number]} Cell */

// A cell is one of these, or the index of the piece that filled it.
const EMPTY = -1;
const BOARD = -2;
/** The search for a way out of a hole gives up after so many cells. */
const LARGEST_HOLE = 10000;

/** @param {number} value @param {number} low @param {number} high @returns {number} */
function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

/** @param {Cell[]} cells @returns {{left: number, bottom: number, wide: number, high: number}} */
function extentOf(cells) {
  const [xs, ys] = [0, 1].map((axis) => cells.map((cell) => cell[axis]));
  const [left, bottom] = [Math.min(...xs), Math.min(...ys)];
  return { left, bottom, wide: Math.max(...xs) + 1 - left, high: Math.max(...ys) + 1 - bottom };
}

/** @param {Array} repeat [times, item...] @param {Row[]} rows @returns {Row[]} */
function expandRows(repeat, rows) {
  for (let pass = 0; pass < repeat[0]; pass++) {
    for (let i = 1; i < repeat.length; i++) {
      if (Array.isArray(repeat[i])) expandRows(repeat[i], rows);
      else rows.push(repeat[i]);
    }
  }
  return rows;
}

/** A list with a gap where it was last cut, so that clearing the bottom rows of a tall board is quick. */
class Rows {
  /** @param {Row[]} rows From the bottom up. */
  constructor(rows) {
    this.below = rows;
    /** @type {Row[]} From the top down. */
    this.above = [];
  }

  /** @returns {number} */
  get length() {
    return this.below.length + this.above.length;
  }

  /** @param {number} y @returns {Row | undefined} */
  at(y) {
    if (y >= this.length) return undefined;
    return y < this.below.length ? this.below[y] : this.above[this.length - 1 - y];
  }

  /** @param {number} y Rows that are missing below it are empty. */
  moveGap(y) {
    while (this.below.length > y) this.above.push(this.below.pop());
    while (this.below.length < y) this.below.push(this.above.pop() ?? "");
  }

  /** @param {number} y @param {Row} row */
  set(y, row) {
    if (y >= this.length) this.moveGap(y + 1);
    if (y < this.below.length) this.below[y] = row;
    else this.above[this.length - 1 - y] = row;
  }

  /** @param {number} y @returns {Row} */
  remove(y) {
    this.moveGap(y);
    return this.above.pop();
  }

  /** @param {number} y @param {Row} row */
  insert(y, row) {
    this.moveGap(y);
    this.above.push(row);
  }
}

class Board {
  /** @param {{width: number, height: number}} size @param {Array} repeat Its rows. */
  constructor({ width, height }, repeat) {
    Object.assign(this, { width, height, rows: new Rows(expandRows(repeat, [])) });
    /** Counts changes, so that a picture of the board can be kept. */
    this.version = 0;
  }

  /** @param {number} x @param {number} y @returns {number} Outside the board, BOARD. */
  cellAt(x, y) {
    if (x < 0 || x >= this.width || y < 0 || y >= this.height) return BOARD;
    const row = this.rows.at(y);
    if (!row) return EMPTY;
    if (typeof row !== "string") return row[x];
    return (parseInt(row[x >> 2], 16) >> (x & 3)) & 1 ? BOARD : EMPTY;
  }

  /** @returns {number} The rows up to the highest filled cell. */
  get stack() {
    const isEmpty = (row) => (typeof row === "string" ? /^0*$/.test(row) : row.every((cell) => cell === EMPTY));
    let stack = this.rows.length;
    while (stack > 0 && isEmpty(this.rows.at(stack - 1))) stack--;
    return stack;
  }

  /** @returns {{cells: number, rows: number}} How many cells are filled, and how many rows have any. */
  get filled() {
    if (this.counted?.version === this.version) return this.counted;
    const counted = { version: this.version, cells: 0, rows: 0 };
    const known = new Map();
    for (let y = 0; y < this.rows.length; y++) {
      const row = this.rows.at(y);
      let cells = known.get(row);
      if (cells === undefined) {
        cells = 0;
        for (let x = 0; x < this.width; x++) cells += this.cellAt(x, y) === EMPTY ? 0 : 1;
        known.set(row, cells);
      }
      counted.cells += cells;
      counted.rows += Math.sign(cells);
    }
    return (this.counted = counted);
  }

  /** @param {Cell[]} cells Filled ones. @returns {number} The empty cells beside them that have no way to the sky. */
  shutInBy(cells) {
    const around = ([x, y]) => [[x, y - 1], [x - 1, y], [x + 1, y], [x, y + 1]].filter((cell) => this.cellAt(...cell) === EMPTY);
    const { stack } = this;
    const shut = new Set();
    for (const first of cells.flatMap(around)) {
      const seen = new Set([String(first)]);
      const waiting = [first];
      while (waiting.length > 0 && waiting.at(-1)[1] < stack && seen.size < LARGEST_HOLE) {
        for (const cell of around(waiting.pop())) if (seen.size < seen.add(String(cell)).size) waiting.push(cell);
      }
      if (waiting.length === 0) seen.forEach((cell) => shut.add(cell));
    }
    return shut.size;
  }

  /** @param {number} y @returns {number[]} The row, in the form that can be changed. */
  open(y) {
    if (!Array.isArray(this.rows.at(y))) {
      const row = [];
      while (row.length < this.width) row.push(this.cellAt(row.length, y));
      this.rows.set(y, row);
    }
    return this.rows.at(y);
  }

  /** @param {Cell[]} cells Empty ones. @returns {number[]} The rows that they would fill, from the top. */
  rowsFilledBy(cells) {
    const fills = (y) => this.open(y).every((owner, x) => owner !== EMPTY || cells.some((cell) => cell[0] === x && cell[1] === y));
    return [...new Set(cells.map(([, y]) => y))].filter(fills).sort((a, b) => b - a);
  }

  /** @param {Cell[]} cells @param {number} owner @returns {Array<[number, Row]>} The rows that vanish. */
  fill(cells, owner) {
    const full = this.rowsFilledBy(cells);
    for (const [x, y] of cells) this.rows.at(y)[x] = owner;
    this.version++;
    return full.map((y) => [y, this.rows.remove(y)]);
  }

  /** Takes that back. @param {Cell[]} cells @param {Array<[number, Row]>} vanished */
  unfill(cells, vanished) {
    for (const [y, row] of [...vanished].reverse()) this.rows.insert(y, row);
    for (const [x, y] of cells) this.rows.at(y)[x] = EMPTY;
    this.version++;
  }
}

// A play, and a place in it. The recorded landings are the verifier's, so that a jump makes no moves.

/** @typedef {{token: string, landing: [x: number, y: number, orientation: number] | null, shutIn?: number}} Turn */

class Play {
  /** @param {object} data As replay.c writes it. */
  constructor(data) {
    this.game = data.game;
    this.start = data.start;
    this.board = new Board(data.game, data.game.rows);
    this.referee = new Referee(data.game, this.board);
    this.kinds = new Map(data.game.kinds.map((kind) => [kind.letter, kind]));
    /** @type {Turn[]} Only the last can be at fault, and then has no landing. */
    this.turns = data.play.pieces.map(([token, landing]) => ({ token: data.play.tokens[token], landing }));
    /** For each fixed piece: its place in the queue, the rows that it cleared, and how things stood after it. */
    this.history = [];
    this.seek(0);
  }

  /** @returns {number} */
  get fixed() {
    return this.history.length;
  }

  /** @returns {number} How many pieces can be fixed. */
  get length() {
    return this.turns.length - (this.turns.at(-1)?.landing === null ? 1 : 0);
  }

  /** @returns {Frame} */
  get current() {
    return this.frames[this.frame];
  }

  /** @returns {{first: number, rows: number, tetrises: number, height: number}} `first` is in the queue. */
  get standing() {
    return this.history.at(-1) ?? { first: 0, rows: 0, tetrises: 0, height: this.start.height };
  }

  /** @returns {{pieces: bigint, rows: bigint, tetrises: bigint, height: bigint}} Since the start of the game. */
  get counts() {
    const { rows, tetrises, height } = this.standing;
    const total = (name, more) => BigInt(this.start[name]) + BigInt(more);
    return { pieces: total("pieces", this.fixed), rows: total("rows", rows), tetrises: total("tetrises", tetrises), height: BigInt(height) };
  }

  /** @param {number} count @returns {number[]} The places in the queue of so many pieces that are left. */
  upcoming(count) {
    const length = clamp(this.game.queue.length - this.fixed, 0, count);
    return Array.from({ length }, (_, i) => (i === 0 ? this.standing.first : this.fixed + i));
  }

  /** @returns {number[]} The places in the queue of those that may be played now. */
  get choices() {
    return this.upcoming(this.game.hold ? 2 : 1);
  }

  /** @param {string} letter @returns {number | undefined} The place of the piece that such a token would play. */
  placeOf(letter) {
    return this.choices.find((place) => this.game.queue[place] === letter);
  }

  /** @param {number} piece @returns {Cell[]} Where it lands. */
  landedCells(piece) {
    const { token, landing: [x, y, orientation] } = this.turns[piece];
    return cellsOf({ kind: this.kinds.get(token[0]), x, y, orientation });
  }

  /** @param {boolean} seeksCycles @returns {Frame[]} Of the next token. */
  fly(seeksCycles = this.fixed === this.length) {
    const token = this.turns[this.fixed]?.token;
    const nothing = [{ state: null, move: -1 }];
    if (!token) return nothing;
    if (this.choices.length === 0) return failing(nothing, -1, "too-many-pieces");
    if (this.placeOf(token[0]) === undefined) return failing(nothing, -1, "wrong-piece");
    return this.referee.fly(this.kinds.get(token[0]), token, seeksCycles);
  }

  fix() {
    const { first, rows, tetrises, height } = this.standing;
    const place = this.game.queue[first] === this.turns[this.fixed].token[0] ? first : this.fixed + 1;
    const cells = this.landedCells(this.fixed);
    const vanished = this.board.fill(cells, this.fixed);
    this.history.push({
      place,
      vanished,
      first: place === first ? this.fixed + 1 : first,
      rows: rows + vanished.length,
      tetrises: tetrises + (vanished.length === 4 ? 1 : 0),
      height: cells.reduce((top, [, y]) => Math.max(top, y + 1), height),
    });
  }

  unfix() {
    const { vanished } = this.history.pop();
    this.board.unfill(this.landedCells(this.fixed), vanished);
  }

  /** @param {number} fixed How many pieces have landed. @param {number} frame */
  seek(fixed, frame = 0) {
    const target = clamp(fixed, 0, this.length);
    while (this.fixed < target) this.fix();
    while (this.fixed > target) this.unfix();
    this.frames = this.fly();
    this.frame = Math.min(frame, this.frames.length - 1);
  }

  /** Becomes another play of the game. @param {Turn[]} turns @param {number} fixed */
  switchTo(turns, fixed) {
    let shared = 0;
    while (shared < this.fixed && turns[shared] === this.turns[shared]) shared++;
    while (this.fixed > shared) this.unfix();
    this.turns = turns;
    this.seek(fixed);
  }

  /** @returns {boolean} */
  get atEnd() {
    return this.fixed === this.length && this.frame === this.frames.length - 1;
  }

  /** @returns {boolean} Whether the next piece will make rows vanish. */
  get clearsNext() {
    return this.fixed < this.length && this.board.rowsFilledBy(this.landedCells(this.fixed)).length > 0;
  }

  moveOn() {
    if (this.frame + 1 < this.frames.length) this.frame++;
    else if (!this.atEnd) this.seek(this.fixed + 1);
  }

  moveBack() {
    if (this.frame > 0) this.frame--;
    else if (this.fixed > 0) this.seek(this.fixed - 1, Infinity);
  }

  /** A piece that clears rows takes two steps: one shows the rows full, and one shows them gone. */
  pieceOn() {
    const hasLanded = this.frame === this.frames.length - 1;
    if (this.fixed === this.length || (this.clearsNext && !hasLanded)) this.seek(this.fixed, Infinity);
    else this.seek(this.fixed + 1);
  }

  pieceBack() {
    if (this.frame > 0) this.seek(this.fixed);
    else this.seek(this.fixed - 1, this.history.at(-1)?.vanished.length > 0 ? Infinity : 0);
  }

  /** @returns {string} Why the pieces fixed so far do not meet the goal, as explanation.c says it; empty if they do. */
  shortfall() {
    const { goal, length } = this.game;
    const { counts } = this;
    const number = BigInt(this.game.goalNumber);
    if (["clear", "survive", "height"].includes(goal) && counts.pieces < BigInt(length)) {
      return `the play stops after ${counts.pieces} of the ${length} pieces`;
    }
    const stack = goal === "clear" || goal === "perfect" ? this.board.stack : 0;
    if (stack > 0) return `the board is not empty at the end, but ${stack} high`;
    if (goal === "clear" || goal === "survive") return "";
    if (goal === "height") return counts.height > number ? `the height reached ${counts.height}, and may be at most ${number}` : "";
    const reached = counts[goal === "perfect" ? "rows" : goal];
    return reached < number ? `the goal is ${goal} ${number}, and the play reaches ${reached}` : "";
  }

  /** @returns {bigint} The pieces that are left have at most so many cells. */
  get cellsLeft() {
    const sizeOf = (kind) => kind.orientations[0].cells.length;
    const places = this.upcoming(Infinity);
    const listed = places.reduce((cells, place) => cells + sizeOf(this.kinds.get(this.game.queue[place])), 0);
    const unlisted = BigInt(this.game.length) - this.counts.pieces - BigInt(places.length);
    return BigInt(listed) + unlisted * BigInt(Math.max(0, ...this.game.kinds.map(sizeOf)));
  }

  /** Counting proves only some losses. @returns {string} Why no play from here meets the goal, or else nothing. */
  loss() {
    const { goal, width } = this.game;
    const { counts } = this;
    const number = BigInt(this.game.goalNumber);
    if (goal === "height") return counts.height > number ? `the height reached ${counts.height}, and may be at most ${number}` : "";
    if (goal === "survive" || goal === "pieces") return "";
    const { cells, rows } = this.board.filled;
    const [left, lacking] = [this.cellsLeft, rows * width - cells];
    if ((goal === "clear" || goal === "perfect") && lacking > left) return `the rows lack ${lacking} cells, and the pieces that are left have only ${left}`;
    const more = (BigInt(cells) + left) / BigInt(width);
    const most = goal === "tetrises" ? counts.tetrises + more / 4n : counts.rows + more;
    return goal !== "clear" && most < number ? `the goal is ${goal} ${number}, and the cells suffice for at most ${most}` : "";
  }

  /** @returns {string} The file of the pieces fixed so far. */
  certificate() {
    const lines = this.turns.slice(0, this.fixed).map(({ token }) => `${token}\n`);
    return `${this.start.certificate.slice(0, -"end\n".length)}${lines.join("")}end\n`;
  }
}

// The reader's own play, from any place in the recorded one.

const QUARTERS = { c: 1, h: 2, a: 3 };
const LONGEST_GLIDE = 1000;

class Player {
  /** Takes over where the play stands. @param {Play} play */
  constructor(play) {
    this.play = play;
    this.referee = play.referee;
    const states = play.frame > 0 ? this.statesUpTo(play.frame) : [];
    const kind = play.current.state?.kind;
    /** @type {Turn[]} */
    this.turns = play.turns.slice(0, play.fixed);
    play.switchTo(this.turns, play.fixed);
    /** Whether it has pieces that no file holds. */
    this.isUnsaved = false;
    /** Why the last move was refused. */
    this.refusal = "";
    this.deal(states, kind);
  }

  /** @param {number} frame @returns {State[]} The legal ones of the next token, each once. */
  statesUpTo(frame) {
    const states = this.play.frames.slice(0, frame + 1).map(({ state }) => state);
    return [...new Set(states)].filter((state) => state && this.referee.fits(state));
  }

  /** Brings in the next piece. @param {State[]} states How far it has come already. @param {object} [kind] */
  deal(states = [], kind = states[0]?.kind) {
    const [place] = this.play.choices;
    /** @type {Array<{state: State, isChoosing: boolean}>} Each step with this piece, for undo. */
    this.steps = states.map((state) => ({ state, isChoosing: false }));
    if (place === undefined) return;
    const entry = this.entryOf(kind ?? this.play.kinds.get(this.play.game.queue[place]));
    if (states.length === 0 || entry.isChoosing) this.steps.unshift(entry);
  }

  /** Under `entry any`, at the free place nearest the middle, until the reader chooses. @param {object} kind */
  entryOf(kind) {
    const { referee } = this;
    const { entryAny, width } = this.play.game;
    if (!entryAny) {
      const state = referee.enter(kind);
      return { state: referee.fits(state) ? referee.settle(state) : state, isChoosing: false };
    }
    const middle = (width - 1) >> 1;
    for (let i = 0; i < 8 * width; i++) {
      const away = i % (2 * width);
      const column = middle + (away % 2 ? (away + 1) / 2 : -away / 2);
      const state = referee.enter(kind, [Math.floor(i / (2 * width)), column]);
      if (referee.fits(state)) return { state, isChoosing: true };
    }
    return { state: referee.enter(kind, [0, 0]), isChoosing: false };
  }

  /** @returns {State | null} Null once no piece is left. */
  get state() {
    return this.steps.at(-1)?.state ?? null;
  }

  /** @returns {boolean} Whether slides and turns still choose where the piece enters. */
  get isChoosing() {
    return this.steps.at(-1)?.isChoosing ?? false;
  }

  /** @returns {boolean} */
  get canMove() {
    return this.state !== null && this.referee.fits(this.state);
  }

  /** @returns {State | null} Where it would come to rest. */
  get rest() {
    return this.canMove ? this.referee.drop(this.state, this.referee.roomBelow(this.state)) : this.state;
  }

  /** @param {State} state */
  arrive(state) {
    this.steps.push({ state: this.referee.withoutCycle(state), isChoosing: false });
  }

  /** @param {string} symbol */
  chooseEntry(symbol) {
    const { kind, orientation } = this.state;
    const turned = (orientation + (QUARTERS[symbol] ?? 0)) % 4;
    const columns = kind.orientations[turned].cells.map(([dx]) => dx);
    const last = this.play.game.width - 1 - Math.max(...columns) + Math.min(...columns);
    const column = Math.min(...cellsOf(this.state).map(([x]) => x)) + ({ "<": -1, ">": 1 }[symbol] ?? 0);
    this.steps.push({ state: this.referee.enter(kind, [turned, clamp(column, 0, Math.max(last, 0))]), isChoosing: true });
  }

  enter() {
    if (this.isChoosing && this.canMove) this.arrive(this.referee.settle(this.state));
  }

  /** @param {string} symbol */
  slideOrTurn(symbol) {
    if (this.isChoosing) return this.chooseEntry(symbol);
    if (!this.canMove) return;
    const state = this.referee.slideOrTurn(this.state, symbol);
    const { agility } = this.play.game;
    if (state) this.arrive(state);
    else this.refusal = `cannot ${QUARTERS[symbol] ? "turn" : "slide"} there${agility === "free" ? "" : ` under agility ${agility}`}`;
  }

  /** @param {number} rows It stops where it comes to rest. */
  drop(rows) {
    this.enter();
    const room = this.canMove ? this.referee.roomBelow(this.state) : 0;
    if (room > 0) this.arrive(this.referee.drop(this.state, Math.min(rows, room)));
  }

  /** @returns {number} The rows down to the next mouth, where it can newly slide aside by its own width, or else to rest. */
  get rowsToMouth() {
    const { referee, state } = this;
    const room = referee.roomBelow(state);
    if (this.play.game.agility === "hard-drop") return room;
    const { wide } = extentOf(cellsOf(state));
    const reachAt = (rows) => [-1, 1].map((side) => {
      let reach = 0;
      while (referee.fits({ ...state, x: state.x + side * (reach + 1), y: state.y - rows })) reach++;
      return reach;
    });
    // The sky has no mouths.
    let rows = clamp(state.y + LOWEST_OFFSET - this.play.board.rows.length, 0, room);
    for (let above = reachAt(rows); rows < room;) {
      const here = reachAt(++rows);
      if (here.some((reach, side) => reach >= above[side] + wide)) break;
      above = here;
    }
    return rows;
  }

  /** Slides until the piece is over an opening, or can go no further. Undo takes it all back. @param {string} symbol */
  glide(symbol) {
    const first = this.steps.length;
    const depth = () => (this.canMove ? this.rest.y : Infinity);
    for (let slides = 0; slides < LONGEST_GLIDE && this.state; slides++) {
      const [x, before] = [this.state.x, depth()];
      this.slideOrTurn(symbol);
      if (this.state.x === x || depth() < before - 1) break;
    }
    if (this.steps.length > first) this.refusal = "";
    this.steps.splice(first, this.steps.length - first - 1);
  }

  /** @returns {{piece: bigint, cells: number} | null} The first piece since the last row vanished that left a hole. */
  get hole() {
    const { history, start } = this.play;
    const since = history.findLastIndex(({ vanished }) => vanished.length > 0);
    const index = this.turns.findIndex(({ shutIn }, i) => i > since && shutIn > 0);
    return index < 0 ? null : { piece: BigInt(start.pieces) + BigInt(index + 1), cells: this.turns[index].shutIn };
  }

  /** Lets it fall, and fixes it. */
  land() {
    if (!this.canMove) return;
    this.drop(Infinity);
    const { x, y, orientation } = this.state;
    this.turns.push({ token: `${tokenOf(this.state).replace(/v\d*$/, "")}!`, landing: [x, y, orientation] });
    this.play.seek(this.turns.length);
    this.turns.at(-1).shutIn = this.play.board.shutInBy(cellsOf(this.state));
    this.isUnsaved = true;
    this.deal();
  }

  /** Under hold, takes the other piece instead. */
  swap() {
    const other = this.play.choices.map((place) => this.play.game.queue[place]).find((letter) => letter !== this.state.kind.letter);
    if (other) this.steps.push(this.entryOf(this.play.kinds.get(other)));
  }

  /** One step, back through the recorded pieces too. */
  undo() {
    if (this.steps.length > 1) {
      this.steps.pop();
    } else if (this.turns.length > 0) {
      this.play.seek(this.turns.length - 1);
      const states = this.statesUpTo(this.play.frames.length - 2);
      this.turns.pop();
      this.play.seek(this.turns.length);
      this.deal(states);
    }
  }

  /** Back to the entry of this piece, or else of the one before. */
  undoPiece() {
    if (this.steps.length <= 1) this.undo();
    this.steps.length = Math.min(this.steps.length, 1);
  }
}

// The chapters of a reduction's proof, from the labels and from what the pieces did.

/** @typedef {{start: number, name: string, mark: string, colour?: string}} Chapter */

class Chapters {
  /** @param {object} parts @param {Play} play It stands at its end. */
  constructor(parts, play) {
    this.parts = parts;
    /** @type {Chapter[]} In order. None is empty. */
    this.list = [];
    if (parts.numbers.length === 0) return;
    const chapters = [{ start: 0, name: "Before the numbers", mark: "" }];
    let start = parts.firstNumber;
    for (const [i, { text, colour, end }] of parts.numbers.entries()) {
      const buckets = this.bucketsOf(play, start, Math.min(end, play.fixed));
      const where = buckets.length > 1 ? `, split over buckets ${buckets.join(" and ")}` : buckets.length > 0 ? `, in bucket ${buckets[0]}` : "";
      chapters.push({ start, name: `Number ${i + 1} (${text})${where}`, mark: text, colour });
      start = end;
    }
    chapters.push({ start, name: "Closing pieces", mark: "" }, ...this.ending(play, start));
    this.list = chapters.filter((chapter, i) => chapter.start < (chapters[i + 1]?.start ?? play.game.queue.length));
  }

  /** @param {Play} play @param {number} start @param {number} end @returns {number[]} Those that the pieces went into, from 1. */
  bucketsOf(play, start, end) {
    const { stacked, count, origin, stride, top } = this.parts.buckets;
    const buckets = new Set();
    for (let piece = start; piece < end && count > 0; piece++) {
      // Stacked buckets move when rows vanish.
      if (stacked && (play.start.rows !== "0" || play.history[piece - 1]?.rows > 0)) break;
      for (const [x, y] of play.landedCells(piece)) {
        const bucket = Math.floor(((stacked ? y : x) - origin) / stride) + 1;
        if (y < top && bucket >= 1 && bucket <= count) buckets.add(bucket);
      }
    }
    return [...buckets].sort((a, b) => a - b);
  }

  /** The first closing piece that clears a row opens the lock, if there is one. @param {Play} play @param {number} start @returns {Chapter[]} */
  ending(play, start) {
    const drain = (piece) => ({ start: piece, name: "The drain", mark: "drain" });
    if (start === 0 && play.start.rows !== "0") return [drain(0)];
    const piece = play.history.findIndex(({ vanished }, i) => i >= start && vanished.length > 0);
    if (piece < 0) return [];
    return this.parts.lock[1] > 0 ? [{ start: piece, name: "The lock", mark: "lock" }, drain(piece + 1)] : [drain(piece)];
  }

  /** @param {number} piece @returns {Chapter | undefined} */
  at(piece) {
    return this.list.findLast(({ start }) => start <= piece);
  }
}
