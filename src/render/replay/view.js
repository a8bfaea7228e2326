
// Draws the part of the board that is in sight, so that a large board costs no more than a small one.
// The main pane shows where pieces land. A second pane, the lookout, shows the piece while it is anywhere
// else. Beside them is the map: the whole board, small.

const HEADER = 22; // pixels above a pane, for the names of the board's parts
const EDGE = 8;
const LOW_MAP = 20; // the height of a map that lies above the board
const LEAST_WHOLE_CELL = 8;
const LEAST_LOW_CELL = 11;
const CELL_SIZES = [2, 3, 4, 6, 8, 11, 14, 18, 24, 32, 48];
const MARGIN_CELLS = 3;

/** @typedef {{left: number, bottom: number, rows: number, top: number}} Pane Cells that are drawn together, from the pixel `top` down. */
/** @typedef {{state: State | null, ghost: State | null, place: number, isFault: boolean, isResting: boolean, marksLast: boolean}} Flight */

/** Where a pane starts on one axis. It moves only if the cells are near an edge, so that the board stands still while it can.
 * @param {number} low @param {number} length Of the cells. @param {number} start @param {number} size Of the pane.
 * @param {number} lead The share of the pane that then lies before them. @returns {number} */
function keepInSight(low, length, start, size, lead) {
  const margin = Math.min(MARGIN_CELLS, size / 6, Math.max(size - length, 0) / 2);
  if (low >= start + margin && low + length <= start + size - margin) return start;
  return clamp(Math.round(low + length / 2 - size * lead), low + length - size, low);
}

class View {
  /** @param {HTMLCanvasElement} canvas @param {Play} play @param {object} data */
  constructor(canvas, play, data) {
    Object.assign(this, { canvas, play, pen: canvas.getContext("2d"), colours: data.colours, parts: data.parts });
    this.marks = [[data.parts.notches, data.colours.notch], [data.parts.keyholes, data.colours.keyhole]]
      .map(([rows, colour]) => ({ board: new Board(data.game, rows), colour }));
    const extents = data.game.kinds.flatMap(({ orientations }) => orientations.map(({ cells }) => extentOf(cells)));
    /** The longest side of any piece. */
    this.span = Math.max(1, ...extents.flatMap(({ wide, high }) => [wide, high]));
    this.byNumber = data.start.byNumber;
    /** @type {number | null} The size of a cell, once the reader has zoomed. */
    this.chosenCell = null;
    /** The lower left corner of the main pane, in cells. */
    this.left = 0;
    this.bottom = 0;
    /** And of the lookout. */
    this.watched = { left: 0, bottom: data.game.height };
    this.map = { canvas: document.createElement("canvas"), key: "" };
    this.measure();
  }

  /** @param {number} wide @param {number} high The pixels that the board may take. @returns {number} */
  usualCell(wide, high) {
    const { width, height } = this.play.game;
    const whole = Math.min(wide / width, high / height);
    if (whole >= LEAST_WHOLE_CELL) return Math.min(whole, 40);
    const twice = (high - HEADER - LOW_MAP - EDGE) / (2 * height);
    if (twice >= LEAST_LOW_CELL) return Math.min(twice, clamp(wide / 20, 12, 28));
    // Each pane must hold a piece and what is around it.
    return Math.max(Math.min(clamp(Math.min(wide / (width + 4), high / 40), 12, 24), (high - HEADER) / (2 * this.span + 7)), 2);
  }

  /** Shares the canvas out among the panes and the map, and keeps the main pane on the board. */
  measure() {
    const { width, height } = this.play.game;
    const ruler = 12 + 7 * String(height).length;
    let [wide, high] = [this.canvas.clientWidth - ruler - EDGE, this.canvas.clientHeight - HEADER - EDGE].map((side) => Math.max(side, 1));
    const mapWidth = clamp(Math.floor(this.canvas.clientWidth / 9), 24, 110);
    this.largestCell = Math.max(Math.min(wide - mapWidth - 2 * EDGE, high) / this.span, CELL_SIZES[0]);
    const cell = (this.cell = Math.floor(this.chosenCell ? Math.min(this.chosenCell, this.largestCell) : this.usualCell(wide, high)));
    const isWhole = width * cell <= wide && height * cell <= high;
    /** Whether all the rows fit twice over, below the map. */
    this.isLow = !isWhole && 2 * height * cell + HEADER + LOW_MAP + EDGE <= high;
    if (!isWhole && !this.isLow) wide -= mapWidth + 2 * EDGE;
    this.columns = clamp(Math.floor(wide / cell), 1, width);
    this.rows = clamp(Math.floor(high / cell), 1, height);
    this.margin = ruler + Math.floor((wide - this.columns * cell) / 2);
    const shared = Math.min(Math.floor((high - HEADER) / cell), 2 * height);
    const least = Math.min(this.span + 1, height);
    /** 0 if no lookout is needed, or there is no room for one. */
    this.lookoutRows = isWhole || shared < 2 * least ? 0 : this.isLow ? height : clamp(Math.round(shared / 4), Math.min(least + 1, shared >> 1), height);
    this.mainRows = this.lookoutRows ? Math.min(shared - this.lookoutRows, height) : this.rows;
    this.left = clamp(this.left, 0, width - this.columns);
    this.bottom = clamp(this.bottom, 0, height - this.mainRows);
    Object.assign(this.map, this.isLow ? { left: this.margin, top: EDGE, width: this.columns * cell, height: LOW_MAP }
      : { left: this.margin + this.columns * cell + 2 * EDGE, top: HEADER, width: isWhole ? 0 : mapWidth, height: this.rows * cell });
    this.arrange(null);
  }

  /** @param {Pane} pane @param {Cell[]} cells @returns {boolean} Whether it shows all of them that are on the board. */
  holds({ left, bottom, rows }, cells) {
    const { width, height } = this.play.game;
    return cells.map(([x, y]) => [clamp(x, 0, width - 1), clamp(y, 0, height - 1)])
      .every(([x, y]) => x >= left && x < left + this.columns && y >= bottom && y < bottom + rows);
  }

  /** Sets `main` and `lookout`. While the main pane can show the piece's whole way, it takes the lookout's room. @param {State | null} state */
  arrange(state) {
    const { width, height, kinds, entryAny } = this.play.game;
    const [left, bottom, rows] = [Math.round(this.left), Math.round(this.bottom), this.lookoutRows];
    const top = HEADER + (this.isLow ? LOW_MAP + EDGE : 0);
    const alone = { left, bottom: Math.min(bottom, height - this.rows), rows: this.rows, top };
    const entry = [[entryAny ? left : kinds[0]?.entry[0] ?? left, height - 1]];
    const isAway = Boolean(state) && !this.holds(alone, cellsOf(state));
    if (rows === 0 || (!isAway && (this.isLow || this.holds(alone, entry)))) {
      Object.assign(this, { main: alone, lookout: null });
      return;
    }
    const second = top + rows * this.cell + HEADER;
    this.main = { left, bottom, rows: this.mainRows, top: this.isLow ? top : second };
    const cells = extentOf(state && !this.holds(this.main, cellsOf(state)) ? cellsOf(state) : entry);
    this.watched = { left: clamp(keepInSight(cells.left, cells.wide, this.watched.left, this.columns, 1 / 2), 0, width - this.columns),
                     bottom: clamp(keepInSight(cells.bottom, cells.high, this.watched.bottom, rows, 1 / 2), 0, height - rows) };
    this.lookout = { ...this.watched, rows, top: this.isLow ? second : top };
  }

  /** @returns {Pane[]} */
  get panes() {
    return this.lookout ? [this.main, this.lookout] : [this.main];
  }

  /** @param {State} state @returns {boolean} Whether the main pane shows it. */
  isNear(state) {
    this.arrange(state);
    return this.holds(this.main, cellsOf(state));
  }

  /** @param {number} direction 1 or -1. @returns {number | undefined} The next size of a cell, unless this is the last. */
  nextCell(direction) {
    return direction > 0 ? CELL_SIZES.find((size) => size > this.cell && size <= this.largestCell) : CELL_SIZES.findLast((size) => size < this.cell);
  }

  /** @param {number} direction */
  zoom(direction) {
    const middle = [this.left + this.columns / 2, this.bottom + this.mainRows / 2];
    this.chosenCell = this.nextCell(direction) ?? this.cell;
    this.measure();
    this.centre(...middle);
  }

  /** @param {number} x @param {number} y */
  centre(x, y) {
    this.left = x - this.columns / 2;
    this.bottom = y - this.mainRows / 2;
    this.measure();
  }

  /** @param {Cell[]} cells */
  follow(cells) {
    const { left, bottom, wide, high } = extentOf(cells);
    this.left = keepInSight(left, wide, Math.round(this.left), this.columns, 1 / 2);
    // A stack grows upwards, and drains downwards.
    this.bottom = keepInSight(bottom, high, Math.round(this.bottom), this.mainRows, this.play.standing.rows > 0 ? 2 / 3 : 1 / 3);
    this.measure();
  }

  /** @param {State} state @returns {number} How many of its rows, or rows below it, lie above the main pane. */
  rowsAbove(state) {
    return cellsOf(state).at(-1)[1] + 1 - this.main.bottom - this.main.rows;
  }

  /** @param {number} x @param {Pane} pane @returns {number} The pixel at the left of a column. */
  xOf(x, pane = this.main) {
    return this.margin + (x - pane.left) * this.cell;
  }

  /** @param {number} y @param {Pane} pane @returns {number} The pixel at the top of a row. */
  yOf(y, pane = this.main) {
    return pane.top + (pane.bottom + pane.rows - 1 - y) * this.cell;
  }

  /** @param {number} place In the queue. @returns {string} */
  colourAt(place) {
    if (!this.byNumber) return this.play.kinds.get(this.play.game.queue[place]).colour;
    return (place >= this.parts.firstNumber && this.parts.numbers.find(({ end }) => place < end)?.colour) || this.colours.closing;
  }

  /** @param {number} owner @returns {string} */
  colourOf(owner) {
    if (owner < 0) return owner === BOARD ? this.colours.board : this.colours.paper;
    return this.colourAt(this.play.history[owner].place);
  }

  /**
   * Adds to the path those sides of a cell where its neighbour is not alike.
   * @param {Pane} pane @param {Cell} cell @param {(x: number, y: number) => boolean} isAlike
   */
  trace(pane, [x, y], isAlike) {
    const [left, top] = [this.xOf(x, pane) + 0.5, this.yOf(y, pane) + 0.5];
    const [right, bottom] = [left + this.cell, top + this.cell];
    const sides = [[-1, 0, left, top, left, bottom], [1, 0, right, top, right, bottom],
                   [0, 1, left, top, right, top], [0, -1, left, bottom, right, bottom]];
    for (const [dx, dy, fromX, fromY, toX, toY] of sides) {
      if (isAlike(x + dx, y + dy)) continue;
      this.pen.moveTo(fromX, fromY);
      this.pen.lineTo(toX, toY);
    }
  }

  /** @param {string} colour @param {number} width */
  stroke(colour, width) {
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: width, lineCap: "square" });
    this.pen.stroke();
    this.pen.beginPath();
  }

  /** @param {Pane} pane @param {boolean} marksLast */
  drawCells(pane, marksLast) {
    const { pen, cell, play } = this;
    const { left } = pane;
    const isDetailed = cell >= 6;
    const marks = play.counts.rows === 0n ? this.marks : [];
    const last = [];
    pen.fillStyle = this.colours.grid;
    pen.fillRect(this.margin, pane.top, this.columns * cell, pane.rows * cell);
    for (let y = pane.bottom; y < pane.bottom + pane.rows; y++) {
      for (let x = left; x < left + this.columns; x++) {
        const owner = play.board.cellAt(x, y);
        const gap = owner === EMPTY && isDetailed ? 1 : 0;
        const mark = owner === EMPTY ? marks.find(({ board }) => board.cellAt(x, y) !== EMPTY) : null;
        pen.fillStyle = mark?.colour ?? this.colourOf(owner);
        pen.fillRect(this.xOf(x, pane) + gap, this.yOf(y, pane) + gap, cell - gap, cell - gap);
        if (owner >= 0 && isDetailed) this.trace(pane, [x, y], (nextX, nextY) => play.board.cellAt(nextX, nextY) === owner);
        if (marksLast && owner >= 0 && owner === play.fixed - 1) last.push([x, y]);
      }
    }
    this.stroke(this.colours.ink, 1);
    this.outline(pane, last, this.colours.ink, 3);
  }

  /** @param {Pane} pane @param {Cell[]} cells @param {string} colour @param {number} width */
  outline(pane, cells, colour, width) {
    for (const cell of cells) this.trace(pane, cell, (x, y) => cells.some((other) => other[0] === x && other[1] === y));
    this.stroke(colour, width);
  }

  /** @param {Pane} pane @param {Flight} flight */
  drawFlight(pane, { state, ghost, place, isFault, isResting }) {
    const { pen, cell, colours } = this;
    pen.save();
    pen.rect(this.margin - 2, pane.top - 2, this.columns * cell + 5, pane.rows * cell + 5);
    pen.clip();
    pen.beginPath();
    for (const [shown, opacity, colour, width] of [[ghost, 0.3, colours.ink, 1], [state, 1, isFault ? colours.fault : colours.ink, isFault ? 4 : 2]]) {
      if (!shown) continue;
      Object.assign(pen, { globalAlpha: opacity, fillStyle: this.colourAt(place) });
      for (const [x, y] of cellsOf(shown)) pen.fillRect(this.xOf(x, pane), this.yOf(y, pane), cell, cell);
      this.outline(pane, cellsOf(shown), colour, width);
    }
    Object.assign(pen, { globalAlpha: 0.45, fillStyle: colours.paper });
    for (const y of isResting ? this.play.board.rowsFilledBy(cellsOf(state)) : []) pen.fillRect(this.margin, this.yOf(y, pane), this.columns * cell, cell);
    pen.restore();
  }

  /** Solid where the board ends, and dashed where the view does. @param {Pane} pane */
  drawWalls(pane) {
    const { width, height } = this.play.game;
    const { left } = pane;
    const [x, y] = [this.margin + 0.5, pane.top + 0.5];
    const [right, base] = [x + this.columns * this.cell, y + pane.rows * this.cell];
    const sides = [[left === 0, x, y, x, base], [left + this.columns === width, right, y, right, base],
                   [pane.bottom === 0, x, base, right, base], [pane.bottom + pane.rows === height, x, y, right, y]];
    for (const [isWall, fromX, fromY, toX, toY] of sides) {
      this.pen.setLineDash(isWall ? [] : [3, 5]);
      this.pen.moveTo(fromX, fromY);
      this.pen.lineTo(toX, toY);
      this.stroke(this.colours.ink, 1);
    }
    this.pen.setLineDash([]);
  }

  /** @param {Pane} pane */
  drawRowNumbers(pane) {
    const { pen, cell } = this;
    Object.assign(pen, { fillStyle: this.colours.faint, textAlign: "right" });
    const spacing = cell >= 6 ? 5 : 20;
    for (let y = Math.ceil(pane.bottom / spacing) * spacing; y < pane.bottom + pane.rows; y += spacing) {
      pen.fillText(y, this.margin - 6, this.yOf(y, pane) + cell / 2);
    }
  }

  /** Names the buckets and the well, while they stand. @param {Pane} pane */
  drawNames(pane) {
    const { pen, cell } = this;
    const { buckets: { stacked, count, origin, stride, lastRows }, lock } = this.parts;
    const { rows } = this.play.counts;
    if (rows > 0n && (stacked || (lastRows !== "0" && rows >= BigInt(lastRows)))) return;
    Object.assign(pen, { fillStyle: this.colours.ink, textAlign: "center" });
    const right = this.margin + this.columns * cell;
    const name = (x, width, ...names) => {
      const [from, to] = [Math.max(this.xOf(x, pane), this.margin) + 2, Math.min(this.xOf(x + width, pane), right) - 2];
      if (to <= from) return;
      pen.fillRect(from, pane.top - 4, to - from, 1);
      pen.fillText(names.find((text) => pen.measureText(text).width <= to - from + 4) ?? "", (from + to) / 2, pane.top - 11);
    };
    for (let i = 0; i < count && !stacked; i++) name(origin + i * stride, stride, `bucket ${i + 1}`, `${i + 1}`);
    const bucket = Math.floor((pane.bottom + pane.rows / 2 - origin) / stride) + 1;
    if (stacked && bucket >= 1 && bucket <= count) name(0, this.play.game.width, `bucket ${bucket}`, `${bucket}`);
    if (lock[1] > 0) name(...lock, "well");
  }

  /** One cell for each pixel, or for each of its own if the board has fewer. */
  paintMap() {
    const { map, play: { board } } = this;
    const [wide, high] = [Math.min(board.width, map.width), Math.min(board.height, map.height)];
    const key = [board.version, wide, high, this.byNumber].join();
    if (key === map.key) return;
    map.key = key;
    Object.assign(map.canvas, { width: wide, height: high });
    const image = new ImageData(wide, high);
    const pixels = new DataView(image.data.buffer);
    const colours = new Map();
    for (let i = 0; i < wide * high; i++) {
      const owner = board.cellAt(Math.floor(((i % wide) * board.width) / wide), Math.floor(((high - 1 - Math.floor(i / wide)) * board.height) / high));
      if (!colours.has(owner)) colours.set(owner, parseInt(`${this.colourOf(owner).slice(1)}ff`, 16));
      pixels.setUint32(4 * i, colours.get(owner));
    }
    map.canvas.getContext("2d").putImageData(image, 0, 0);
  }

  /** With a frame for each pane. */
  drawMap() {
    const { map, pen, play: { game } } = this;
    this.paintMap();
    pen.imageSmoothingEnabled = false;
    pen.drawImage(map.canvas, map.left, map.top, map.width, map.height);
    pen.rect(map.left + 0.5, map.top + 0.5, map.width, map.height);
    this.stroke(this.colours.faint, 1);
    const [across, up] = [map.width / game.width, map.height / game.height];
    for (const pane of this.panes) {
      const high = Math.max(pane.rows * up, 4);
      pen.rect(map.left + pane.left * across - 2, map.top + map.height - pane.bottom * up - high, this.columns * across + 4, high);
      this.stroke(this.colours.ink, pane === this.main ? 2 : 1);
    }
  }

  /** @param {number} x @param {number} y Both pixels. @returns {boolean} */
  isOnMap(x, y) {
    const { left, top, width, height } = this.map;
    return width > 0 && x >= left - EDGE && x <= left + width + EDGE && y >= top - EDGE && y <= top + height + EDGE;
  }

  /** @param {number} x @param {number} y Both pixels. @returns {Cell} The cell that the map shows there. */
  cellOnMap(x, y) {
    const { map, play: { game } } = this;
    return [((x - map.left) * game.width) / map.width, (1 - (y - map.top) / map.height) * game.height];
  }

  /** @param {Flight} flight */
  draw(flight) {
    this.arrange(flight.state);
    const scale = window.devicePixelRatio;
    // Setting the size also clears the canvas and its state.
    this.canvas.width = Math.round(this.canvas.clientWidth * scale);
    this.canvas.height = Math.round(this.canvas.clientHeight * scale);
    this.pen.scale(scale, scale);
    Object.assign(this.pen, { font: "12px sans-serif", textBaseline: "middle" });
    for (const pane of this.panes) {
      this.drawCells(pane, flight.marksLast);
      this.drawWalls(pane);
      this.drawFlight(pane, flight);
      this.drawRowNumbers(pane);
      this.drawNames(pane);
    }
    if (this.map.width > 0) this.drawMap();
  }
}
