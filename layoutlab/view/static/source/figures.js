// @ts-check
// What each source line moves and takes. A line also counts what the library's lines that it leads to do.

/**
 * @typedef {[number: number, text: string | null, place: number]} Line Its `place` is -1 if it makes no node.
 * @typedef {{file: string, name: string, isLibrary: boolean, lines: Line[]}} Quote
 * @typedef {{places: string[], own: number[], inner: number[], functions: Quote[], opens: boolean}} Code
 *   As `drawing/source.py` gives it. `own` and `inner` have each box's place, and its library's.
 *
 * @typedef {{count: number, bytes: number, seconds: number | null, isUnsized: boolean}} Moves
 * @typedef {{copies: Moves, traffic: Moves, seconds: number | null, boxes: number[]}} Figures
 * @typedef {{box: number | null, bytes: number | null, line: {source?: string, library_line?: string} | null}} Move
 * @typedef {{box: number | null, seconds: number | null}} Timed
 * @typedef {{lines: {total: number, places: Record<string, Record<string, number>>}, nodes: Timed[]}} Measured
 */

/** @returns {Moves} */
const noMoves = () => ({ count: 0, bytes: 0, seconds: null, isUnsized: false });

/**
 * The figures of each place: the run's if there is one, and else the plan's. The first box is the one to look at.
 * @param {Code} code
 * @param {{copies: Move[], traffic: Move[]}} state
 * @param {Measured | null} measured
 * @returns {Figures[]}
 */
export function figuresOf(code, state, measured) {
  const numbers = new Map(code.places.map((place, number) => [place, number]));
  const boxes = code.places.map(() => new Set());
  for (const places of [code.own, code.inner]) places.forEach((place, box) => void boxes[place]?.add(box));
  /** @type {Figures[]} */
  const figures = code.places.map(() => ({ copies: noMoves(), traffic: noMoves(), seconds: null, boxes: [] }));
  const weights = { copies: new Map(), traffic: new Map() };
  for (const kind of /** @type {const} */ (["copies", "traffic"])) {
    for (const { box, bytes, line } of state[kind]) {
      weights[kind].set(box, (weights[kind].get(box) ?? 0) + (bytes ?? 1));
      for (const number of [line?.source, line?.library_line].map((place) => numbers.get(place ?? ""))) {
        if (number === undefined) continue;
        const moves = figures[number][kind];
        [moves.count, moves.bytes] = [moves.count + 1, moves.bytes + (bytes ?? 0)];
        moves.isUnsized ||= bytes === null;
        if (box !== null) boxes[number].add(box);
      }
    }
  }
  const seconds = new Map(measured?.nodes.map((row) => [row.box, row.seconds]));
  const order = [weights.copies, weights.traffic, seconds];
  figures.forEach((own, number) => {
    own.boxes = [...boxes[number]].sort((a, b) =>
      order.reduce((sign, by) => sign || (by.get(b) ?? 0) - (by.get(a) ?? 0), 0),
    );
    if (measured) Object.assign(own, ranOn(measured.lines.places[code.places[number]] ?? {}));
  });
  return figures;
}

/** @param {Record<string, number>} line */
function ranOn({ copies = 0, traffic = 0, seconds = 0, ...rest }) {
  /** @type {(count: number, prefix: string) => Moves} */
  const moves = (count, prefix) => {
    const [bytes, spent] = [rest[`${prefix}_bytes`] ?? 0, rest[`${prefix}_seconds`] || null];
    return { count, bytes, seconds: spent, isUnsized: count > 0 && !bytes };
  };
  return { copies: moves(copies, "copy"), traffic: moves(traffic, "traffic"), seconds: seconds || null };
}

/**
 * Several lines' figures as one.
 * @param {Figures[]} all
 * @returns {Figures}
 */
export function summed(all) {
  /** @type {(a: number | null, b: number | null) => number | null} */
  const add = (a, b) => (a === null && b === null ? null : (a ?? 0) + (b ?? 0));
  /** @type {(a: Moves, b: Moves) => Moves} */
  const joined = (a, b) => ({
    count: a.count + b.count,
    bytes: a.bytes + b.bytes,
    seconds: add(a.seconds, b.seconds),
    isUnsized: a.isUnsized || b.isUnsized,
  });
  return {
    copies: all.map((each) => each.copies).reduce(joined, noMoves()),
    traffic: all.map((each) => each.traffic).reduce(joined, noMoves()),
    seconds: all.map((each) => each.seconds).reduce(add, null),
    boxes: [],
  };
}
