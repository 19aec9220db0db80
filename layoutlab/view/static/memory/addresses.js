// Where a tensor's elements lie, and a small tensor that lies as a large one does.
//
// A spec has `shape` and `order`, and may have `tiles`, `blocks`, or the `strides`, `offset` and `extent` of a view.

const MOST_ELEMENTS = 144;
const MOST_CELLS = 288;
const MOST_NUMBERED_CELLS = 10000; // a longer offset does not fit in a cell

export const productOf = (sizes) => sizes.reduce((product, size) => product * size, 1);
export const isCut = (spec) => Boolean(spec.tiles || spec.blocks);

/**
 * The nested loops that walk a tensor's memory.
 * Outermost first. Each counts `index / step % extent` of its axis, and is worth `stride` elements.
 */
export function levelsOf({ shape, order, strides, tiles = [], blocks = [] }) {
  const levels = order.map((axis) => ({ axis, step: 1, extent: shape[axis], stride: strides?.[axis] }));
  if (strides) return levels;
  function cut(place, size) {
    const { axis, step, extent } = levels[place];
    levels[place] = { axis, step: step * size, extent: Math.ceil(extent / size) };
    return { axis, step, extent: size };
  }
  for (const tile of tiles) {
    while (levels.length < tile.length) levels.unshift({ axis: null, step: 1, extent: 1 });
    const first = levels.length - tile.length;
    levels.push(...tile.map((size, index) => cut(first + index, size)));
  }
  for (const [axis, size] of blocks.toReversed()) levels.splice(order.length, 0, cut(order.indexOf(axis), size));
  let stride = 1;
  for (const level of levels.toReversed()) [level.stride, stride] = [stride, stride * Math.max(level.extent, 1)];
  return levels;
}

export const digitOf = ({ axis, step, extent }, index) => (axis === null ? 0 : Math.floor(index[axis] / step) % extent);

export function addressOf(spec, levels, index) {
  return levels.reduce((sum, level) => sum + digitOf(level, index) * level.stride, spec.offset ?? 0);
}

/** The cells of memory that it has, or that it is a view into. */
export function cellCount(spec) {
  if (!spec.strides) return productOf(levelsOf(spec).map(({ extent }) => extent));
  const reach = spec.shape.reduce((sum, size, axis) => sum + Math.max(spec.strides[axis] * (size - 1), 0), 1);
  return Math.max((spec.offset ?? 0) + reach, spec.extent ?? 0);
}

export function* indicesOf(shape) {
  for (let flat = 0; flat < productOf(shape); flat++) {
    yield shape.map((size, axis) => Math.floor(flat / productOf(shape.slice(axis + 1))) % size);
  }
}

/** Tiles shrink to a few rows of four, and an axis keeps having, or not having, a part-filled last tile. */
function smallTiled(spec, most) {
  const rows = most > 3 ? 4 : 2;
  const tiles = spec.tiles?.map((tile) => tile.map((size, at) => Math.min(size, at === tile.length - 1 ? 4 : rows)));
  const blocks = spec.blocks?.map(([axis, size]) => [axis, Math.min(size, 4)]);
  const sideOf = (own, axis) =>
    Math.max(
      ...levelsOf(own)
        .filter((level) => level.axis === axis)
        .map(({ step }) => step),
    );
  const shape = spec.shape.map((size, axis) => {
    const [side, small] = [sideOf(spec, axis), sideOf({ ...spec, tiles, blocks }, axis)];
    if (side === 1) return Math.min(size, most);
    const share = Math.max(Math.ceil(((size % side) * small) / side), Math.min(size % side, 2));
    const rest = size % side && Math.min(share, small - 1);
    return Math.min(Math.floor(size / side), rest || most < 3 ? 1 : 2) * small + rest;
  });
  return { ...spec, shape, tiles, blocks };
}

/** Along each axis the view keeps a gap before it and a gap after it, wherever it has one. */
function smallView(spec, shape) {
  const strides = shape.map(() => 0);
  let [offset, pitch, unit] = [0, 1, 1];
  const moving = spec.order.filter((axis) => spec.strides[axis] !== 0 && spec.shape[axis] > 1).toReversed();
  let start =
    (spec.offset ?? 0) + spec.shape.reduce((sum, n, axis) => sum + Math.min(spec.strides[axis] * (n - 1), 0), 0);
  for (const axis of [...moving, null]) {
    const step = axis === null ? Math.max(cellCount(spec), unit) : Math.abs(spec.strides[axis]);
    const before = start % step;
    const gaps = [before > 0, step - before > unit].map((has) => (has ? Math.ceil(pitch / 2) : 0));
    [offset, pitch, start] = [offset + gaps[0], pitch + gaps[0] + gaps[1], start - before];
    if (axis === null) break;
    strides[axis] = pitch * Math.sign(spec.strides[axis]);
    offset -= Math.min(strides[axis] * (shape[axis] - 1), 0);
    [pitch, unit] = [pitch * shape[axis], step * spec.shape[axis]];
  }
  return { ...spec, shape, strides, offset, extent: pitch };
}

/** The spec itself if it is small enough to draw; null if even its miniature is not. */
export function miniatureOf(spec) {
  const fits = (each) => productOf(each.shape) <= MOST_ELEMENTS && cellCount(each) <= MOST_CELLS;
  if (productOf(spec.shape) <= MOST_ELEMENTS && cellCount(spec) <= MOST_NUMBERED_CELLS) return spec;
  for (const most of [4, 3, 2]) {
    const shape = spec.shape.map((size) => Math.min(size, most));
    const small = isCut(spec) ? smallTiled(spec, most) : spec.strides ? smallView(spec, shape) : { ...spec, shape };
    if (fits(small)) return small;
  }
  return null;
}
