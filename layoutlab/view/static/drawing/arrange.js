// Sets the segments in columns, like a newspaper, so that a long model fits a screen.

const PADDING = { x: 18, top: 24, bottom: 4 };
const GAP = { row: 12, column: 44 };
const LEAST_FRAME_WIDTH = 220;
const TALLEST_SINGLE_COLUMN = 700;
const ASPECT = 1.7;
const BEND = 10;

const frameWidth = (segment) => Math.max(segment.size[0] + 2 * PADDING.x, LEAST_FRAME_WIDTH);
const frameHeight = (segment) => segment.size[1] + PADDING.top + PADDING.bottom + (portOf(segment, "leave") ? 0 : 10);
const portOf = (segment, kind) => segment.items.find((item) => item.kind === kind);

function intoColumns(segments) {
  const total = segments.reduce((sum, segment) => sum + frameHeight(segment) + GAP.row, 0);
  const area = segments.reduce((sum, s) => sum + (frameWidth(s) + GAP.column) * (frameHeight(s) + GAP.row), 0);
  const tallest = segments.reduce((most, segment) => Math.max(most, frameHeight(segment)), 0);
  const limit = total <= TALLEST_SINGLE_COLUMN ? total : Math.max(tallest, Math.sqrt(area / ASPECT));
  const columns = [];
  let used = Infinity;
  for (const segment of segments) {
    if (used + frameHeight(segment) / 2 > limit) {
      columns.push([]);
      used = 0;
    }
    columns.at(-1).push(segment);
    used += frameHeight(segment) + GAP.row;
  }
  return columns;
}

function connector(from, to) {
  const [leave, enter] = [portOf(from.segment, "leave"), portOf(to.segment, "enter")];
  if (!leave || !enter) return null;
  const [x1, y1] = [from.origin[0] + leave.at[0], from.origin[1] + leave.at[1]];
  const [x2, y2] = [to.origin[0] + enter.at[0], to.origin[1] + enter.at[1]];
  const middle = (y1 + y2) / 2;
  const [low, gutter, high] = [from.y + from.height + 14, to.x - GAP.column / 2, to.y - 14];
  const path =
    from.x === to.x
      ? `M${x1} ${y1}C${x1} ${middle} ${x2} ${middle} ${x2} ${y2}`
      : `M${x1} ${y1}V${low - BEND}q0 ${BEND} ${BEND} ${BEND}H${gutter - BEND}q${BEND} 0 ${BEND} ${-BEND}` +
        `V${high + BEND}q0 ${-BEND} ${BEND} ${-BEND}H${x2 - BEND}q${BEND} 0 ${BEND} ${BEND}V${y2}`;
  return { tensor: enter.tensor, path, wraps: from.x !== to.x };
}

/**
 * Sets the segments in columns.
 * Gives each segment's frame, the connectors between frames, each box's centre, and the size of the whole.
 */
export function arrange(segments) {
  const frames = [];
  const size = { width: 0, height: 0 };
  let x = 0;
  for (const column of intoColumns(segments)) {
    const width = column.reduce((most, segment) => Math.max(most, frameWidth(segment)), 0);
    let y = 20;
    for (const segment of column) {
      const origin = [x + Math.round((width - segment.size[0]) / 2), y + PADDING.top];
      frames.push({ segment, x, y, width, height: frameHeight(segment), origin });
      y += frameHeight(segment) + GAP.row;
    }
    size.width = x + width;
    size.height = Math.max(size.height, y + 10);
    x += width + GAP.column;
  }
  const places = [];
  for (const frame of frames) {
    for (const { kind, box, bundle, at } of frame.segment.items) {
      const place = { frame, x: frame.origin[0] + at[0], y: frame.origin[1] + at[1], isFolded: Boolean(bundle) };
      for (const each of kind === "box" ? [box] : (bundle?.boxes ?? [])) places[each] = place;
    }
  }
  const connectors = frames.slice(1).map((frame, index) => connector(frames[index], frame));
  return { frames, connectors: connectors.filter(Boolean), places, size };
}
