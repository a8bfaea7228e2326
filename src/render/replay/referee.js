// What a piece may do, by the game's own tables: the twin of verify/direct/referee.c.
"use strict";

/**
 * A piece in flight, with the way that it came. A drop of many rows is one state.
 * @typedef {object} State
 * @property {object} kind
 * @property {number} x
 * @property {number} y
 * @property {number} orientation
 * @property {number} spent Slides and turns since the last drop, under a counted agility.
 * @property {boolean} hasDropped
 * @property {State | null} parent
 * @property {string} symbol The move from the parent, or at the entry its `@O,X` if it has one.
 */
/** @typedef {{state: State | null, move: number, fault?: string}} Frame `move` indexes the token's. */

const LOWEST_OFFSET = -4;

/** @param {string} token @returns {{letter: string, entry: number[] | undefined, start: string, moves: string[]}} */
function parseToken(token) {
  const [start, letter, ...entry] = token.match(/^(.):(?:@(\d),(\d+))?/);
  return { letter, entry: entry[0] && entry.map(Number), start, moves: token.slice(start.length).match(/[<>cahv]\d*|!(?:-\d+)?/g) ?? [] };
}

/** @param {State} state @returns {string} The token that leads to it. */
function tokenOf(state) {
  const moves = [];
  for (; state.parent; state = state.parent) {
    const count = state.symbol === "v" ? state.parent.y - state.y : 1;
    if (moves.at(-1)?.symbol === state.symbol) moves.at(-1).count += count;
    else moves.push({ symbol: state.symbol, count });
  }
  const texts = moves.reverse().map(({ symbol, count }) => (count === 1 ? symbol : symbol + count));
  return `${state.kind.letter}:${state.symbol}${texts.join("")}`;
}

/** @param {{kind: object, x: number, y: number, orientation: number}} state @returns {Cell[]} */
function cellsOf({ kind, x, y, orientation }) {
  return kind.orientations[orientation].cells.map(([dx, dy]) => [x + dx, y + dy]);
}

class Referee {
  /** @param {object} game @param {Board} board */
  constructor(game, board) {
    Object.assign(this, { game, board });
    /** 0 unless the agility is counted. */
    this.allowance = Number(game.agility) || 0;
  }

  /** @param {State} state @returns {boolean} */
  fits({ kind, x, y, orientation }) {
    return kind.orientations[orientation].cells.every(([dx, dy]) => this.board.cellAt(x + dx, y + dy) === EMPTY);
  }

  /** @param {State} state @returns {number} How many rows it can drop. */
  roomBelow(state) {
    const lower = { ...state, y: Math.min(state.y - 1, this.board.rows.length - LOWEST_OFFSET) };
    while (this.fits(lower)) lower.y--;
    return state.y - lower.y - 1;
  }

  /** @param {State} state @returns {State} */
  settle(state) {
    return this.game.agility === "20g" ? { ...state, y: state.y - this.roomBelow(state) } : state;
  }

  /** @param {object} kind @param {number[]} [entry] The token's O and X. @returns {State} It may not fit. */
  enter(kind, entry) {
    const state = { kind, x: kind.entry[0], y: kind.entry[1], orientation: 0, spent: 0, hasDropped: false, parent: null, symbol: "" };
    if (!entry) return state;
    const [orientation, column] = entry;
    const { cells } = kind.orientations[orientation];
    const x = column - Math.min(...cells.map(([dx]) => dx));
    const y = this.game.height - 1 - Math.max(...cells.map(([, dy]) => dy));
    return { ...state, x, y, orientation, symbol: `@${orientation},${column}` };
  }

  /** @param {State} from @param {string} symbol @returns {State | null} */
  slideOrTurn(from, symbol) {
    const spent = this.allowance && from.spent + 1;
    if (spent > this.allowance || (this.game.agility === "hard-drop" && from.hasDropped)) return null;
    const [orientation, shifts] = from.kind.orientations[from.orientation][symbol];
    const to = shifts.map(([dx, dy]) => ({ ...from, x: from.x + dx, y: from.y + dy, orientation, spent, parent: from, symbol }))
      .find((state) => this.fits(state));
    return to ? this.settle(to) : null;
  }

  /** @param {State} from @param {number} rows At most its room. @returns {State} */
  drop(from, rows) {
    return rows > 0 ? { ...from, y: from.y - rows, spent: 0, hasDropped: true, parent: from, symbol: "v" } : from;
  }

  /** @param {State} state @returns {Array<{earlier: State, y: number}>} Where its last move met the way before, highest first in each. */
  meetings(state) {
    const top = (of) => (of.symbol === "v" ? of.parent.y - 1 : of.y);
    const found = [];
    for (let earlier = state.parent; earlier; earlier = earlier.parent) {
      const y = Math.min(top(state), top(earlier));
      const isAlike = earlier.x === state.x && earlier.orientation === state.orientation && earlier.spent === state.spent;
      if (isAlike && y >= state.y && y >= earlier.y) found.push({ earlier, y });
    }
    return found;
  }

  /** People go back and forth, which no certificate may. @param {State} state @returns {State} The same place, by a way with no cycle. */
  withoutCycle(state) {
    const first = this.meetings(state).at(-1);
    return first ? this.drop({ ...first.earlier, y: first.y }, first.y - state.y) : state;
  }

  /**
   * Adds a frame for each step of a written move.
   * @param {Frame[]} frames @param {string} text @param {number} move @param {boolean} seeksCycles
   * @returns {string | undefined} The reason, if it is at fault.
   */
  makeMove(frames, text, move, seeksCycles) {
    const symbol = text[0];
    const count = Math.abs(Number(text.slice(1) || (symbol === "!" ? 0 : 1)));
    if (symbol === "v" || symbol === "!") {
      const from = frames.at(-1).state;
      const room = this.roomBelow(from);
      const to = this.drop(from, symbol === "v" ? Math.min(count, room) : room - count);
      const met = seeksCycles && to !== from ? this.meetings(to) : [];
      const state = met.length > 0 ? this.drop(from, from.y - 1 - Math.max(...met.map(({ y }) => y))) : to;
      if (state !== from) frames.push({ state, move });
      return met.length > 0 ? "cycle" : count > room ? "illegal-move" : undefined;
    }
    for (let made = 0; made < count; made++) {
      const state = this.slideOrTurn(frames.at(-1).state, symbol);
      if (!state) return "illegal-move";
      if (seeksCycles && this.meetings(state).length > 0) return "cycle";
      frames.push({ state, move });
    }
    return undefined;
  }

  /**
   * @param {object} kind @param {string} token
   * @param {boolean} seeksCycles That takes quadratic time, and the verifier has told where one may be.
   * @returns {Frame[]} At least two: the entry, and last the landing or the fault.
   */
  fly(kind, token, seeksCycles) {
    const { entry, moves } = parseToken(token);
    if (Boolean(entry) !== this.game.entryAny) return failing([{ state: null, move: -1 }], -1, "illegal-move");
    const state = this.enter(kind, entry);
    if (!this.fits(state)) return failing([{ state, move: -1 }], -1, "entry-blocked");
    const frames = [{ state: this.settle(state), move: -1 }];
    for (const [move, text] of moves.entries()) {
      const fault = this.makeMove(frames, text, move, seeksCycles);
      if (fault) return failing(frames, move, fault);
    }
    if (this.roomBelow(frames.at(-1).state) > 0) return failing(frames, -1, "unsupported");
    return frames.length > 1 ? frames : [frames[0], frames[0]];
  }
}

/** @param {Frame[]} frames @param {number} move @param {string} fault @returns {Frame[]} */
function failing(frames, move, fault) {
  return [...frames, { state: frames.at(-1).state, move, fault }];
}
