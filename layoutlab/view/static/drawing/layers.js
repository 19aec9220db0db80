// Places a folded segment in rows. Graphviz cannot be asked, because the report has no kernel.

const SPACING = { across: 18, aboveBox: 16, belowBox: 7 };
const SWEEPS = 6;

const average = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/**
 * Gives each cell its row.
 * Boxes get the odd rows and tensors the even ones. Each source sinks to just above its first reader.
 */
function rankCells(cells, edges) {
  for (const cell of cells) cell.rank = ["box", "bundle"].includes(cell.item.kind) ? 1 : 0;
  for (const { tail, head } of edges) cells[head].rank = Math.max(cells[head].rank, cells[tail].rank + 1);
  const bottom = cells.reduce((most, cell) => Math.max(most, cell.item.kind === "leave" ? 0 : cell.rank), 0) + 1;
  for (const [index, cell] of cells.entries()) {
    const firstUse = (tail) =>
      Math.min(...edges.filter((edge) => edge.tail === tail).map(({ head }) => cells[head].rank));
    const own = edges.filter(({ tail }) => tail === index);
    if (cell.item.kind === "leave") cell.rank = bottom;
    else if (cell.item.kind === "stub") cell.rank = firstUse(index) - 1;
    else if (cell.rank === 1 && own.length === 1 && !edges.some(({ head }) => head === index)) {
      const use = firstUse(own[0].head);
      if (Number.isFinite(use) && use % 2) [cell.rank, cells[own[0].head].rank] = [use - 2, use - 1];
    }
  }
}

/** Places a row's cells as near to where they want to be as they fit. Cells that collide move as one block. */
function spread(row, wanted) {
  const blocks = [];
  let right = 0;
  for (const cell of row) {
    cell.slot = right + cell.width / 2;
    right += cell.width + SPACING.across;
    blocks.push({ cells: [cell], weight: cell.weight, shift: wanted(cell) - cell.slot });
    while (blocks.length > 1 && blocks.at(-2).shift > blocks.at(-1).shift) {
      const [left, right] = blocks.splice(-2);
      const weight = left.weight + right.weight;
      const shift = (left.shift * left.weight + right.shift * right.weight) / weight;
      blocks.push({ cells: [...left.cells, ...right.cells], weight, shift });
    }
  }
  for (const { cells, shift } of blocks) for (const cell of cells) cell.x = cell.slot + shift;
}

function pull(cell, side) {
  const solid = cell[side].filter((other) => other.item);
  const others = cell.item && solid.length ? solid : cell[side];
  return others.length ? average(others.map(({ x }) => x)) : cell.x;
}

/**
 * Places items in rows.
 * Edges are in running order. Gives the items with their centres, the edges with their curves, and the size.
 */
export function placeInLayers(items, edges) {
  const cell = (fields) => ({ x: 0, above: [], below: [], width: 2, weight: 1, ...fields });
  const cells = items.map((item) => cell({ item, width: item.size[0], weight: 1000 }));
  rankCells(cells, edges);
  const routes = edges.map(({ tail, head }) => {
    const route = [cells[tail]];
    for (let rank = cells[tail].rank + 1; rank < cells[head].rank; rank++) route.push(cell({ rank }));
    route.push(cells[head]);
    for (const [index, lower] of route.slice(1).entries()) {
      lower.above.push(route[index]);
      route[index].below.push(lower);
    }
    return route;
  });
  const byRank = [];
  for (const each of new Set([...cells, ...routes.flat()])) byRank[each.rank] = [...(byRank[each.rank] ?? []), each];
  const rows = byRank.filter(Boolean);
  for (let sweep = 0; sweep <= SWEEPS; sweep++) {
    const side = sweep % 2 ? "below" : "above";
    for (const row of sweep % 2 ? rows.toReversed() : rows) {
      const wanted = new Map(row.map((each) => [each, pull(each, side)]));
      spread(
        row.sort((a, b) => wanted.get(a) - wanted.get(b)),
        (each) => wanted.get(each),
      );
    }
  }
  const every = rows.flat();
  const left = every.reduce((least, { x, width }) => Math.min(least, x - width / 2), Infinity);
  let y = 0;
  for (const row of rows) {
    const height = row.reduce((most, { item }) => Math.max(most, item?.size[1] ?? 0), 0);
    y += row === rows[0] ? 0 : row[0].rank % 2 ? SPACING.aboveBox : SPACING.belowBox;
    for (const each of row)
      Object.assign(each, {
        x: Math.round(each.x - left),
        y: y + height / 2,
        reach: (each.item?.size[1] ?? height) / 2,
      });
    y += height;
  }
  return {
    size: [every.reduce((most, { x, width }) => Math.max(most, x + width / 2), 0), y],
    items: cells.map(({ item, x, y }) => ({ ...item, at: [x, y] })),
    edges: edges.map((edge, index) => ({ ...edge, curve: curveAlong(routes[index]) })),
  };
}

/** An edge leaves and meets a box at the point of its outline that is nearest to where it is going. */
function curveAlong(route) {
  const toward = (own, other) => own.x + Math.max(Math.min(other.x - own.x, own.width / 3), -own.width / 3);
  const [first, last] = [route[0], route.at(-1)];
  const points = [
    [toward(first, route[1]), first.y + first.reach],
    ...route.slice(1, -1).flatMap(({ x, y, reach }) => [
      [x, y - reach],
      [x, y + reach],
    ]),
    [toward(last, route.at(-2)), last.y - last.reach],
  ];
  return points.flatMap(([x, y], index) => {
    if (!index) return [[x, y]];
    const [fromX, fromY] = points[index - 1];
    return [
      [fromX, (fromY + y) / 2],
      [x, (fromY + y) / 2],
      [x, y],
    ];
  });
}
