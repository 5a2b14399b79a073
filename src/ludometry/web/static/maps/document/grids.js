// New maps that are grids. A cell is named for its column and row, as C7.
import { blankMap, MOST_REGIONS } from "./map.js";
import { ringText, rounded } from "./outlines.js";

const CELL = 60;
const HEX_HEIGHT = Math.sqrt(3) / 2; // From one row of hexes to the next, in cells.

// Each gives a cell's centre, the neighbours that come after it, and its outline's corners.
const KINDS = {
  square: {
    centre: (column, row) => [column, row],
    later: () => [
      [1, 0],
      [0, 1],
    ],
    corners: cornersOf(4, Math.SQRT1_2),
  },
  hex: {
    centre: (column, row) => [column + (row % 2) / 2, row * HEX_HEIGHT],
    later: (row) => [
      [1, 0],
      [(row % 2) - 1, 1],
      [row % 2, 1],
    ],
    corners: cornersOf(6, 1 / Math.sqrt(3)),
  },
};

function cornersOf(count, radius) {
  const angles = Array.from({ length: count }, (_, at) => ((2 * at + 1) * Math.PI) / count);
  return angles.map((angle) => [radius * Math.cos(angle), radius * Math.sin(angle)]);
}

function letters(column) {
  const last = String.fromCharCode(65 + (column % 26));
  return column < 26 ? last : letters(Math.floor(column / 26) - 1) + last;
}

export function gridMap(name, kind, columns, rows) {
  if (columns * rows > MOST_REGIONS) {
    throw new Error(`A grid can have ${MOST_REGIONS.toLocaleString("en")} cells. Make it smaller.`);
  }
  const { centre, later, corners } = KINDS[kind];
  const nameOf = (column, row) => `${letters(column)}${row + 1}`;
  const isInside = (column, row) => column >= 0 && column < columns && row < rows;
  const scaled = (point) => point.map((value) => rounded((value + 1) * CELL));
  const map = blankMap(name);
  for (let row = 0; row < rows; row += 1) {
    for (let column = 0; column < columns; column += 1) {
      const [x, y] = centre(column, row);
      const outline = corners.map(([across, down]) => scaled([x + across, y + down]));
      map.regions.push({
        name: nameOf(column, row),
        at: scaled([x, y]),
        shape: [ringText(outline)],
      });
      for (const [across, down] of later(row)) {
        if (!isInside(column + across, row + down)) continue;
        map.borders.push({ from: nameOf(column, row), to: nameOf(column + across, row + down) });
      }
    }
  }
  return map;
}
