/** A grid over the field, packed by cell with a counting sort, so that three cells in a row are one run. */
export function packedGrid(width: number, depth: number, cell: number, most: number) {
  // What is outside counts as in the cells at the edge. A ring of empty cells spares a search any test of bounds.
  const columns = Math.ceil((2 * width + 128) / cell) + 2;
  const rows = Math.ceil((2 * depth + 128) / cell) + 2;
  const starts = new Int32Array(columns * rows + 1);
  const [cells, ids] = [new Int32Array(most), new Int32Array(most)];
  const [xs, ys] = [new Float32Array(most), new Float32Array(most)];
  const perCell = 1 / cell;
  const cellAt = (x: number, y: number): number =>
    Math.max(1, Math.min(rows - 2, (y * perCell + rows / 2) | 0)) * columns +
    Math.max(1, Math.min(columns - 2, (x * perCell + columns / 2) | 0));

  function fill(list: ArrayLike<number>, mask: number, x: ArrayLike<number>, y: ArrayLike<number>): void {
    starts.fill(0);
    for (let k = 0; k < list.length; k++) {
      cells[k] = cellAt(x[list[k] & mask], y[list[k] & mask]);
      starts[cells[k]]++;
    }
    for (let c = 1; c < starts.length; c++) starts[c] += starts[c - 1];
    for (let k = 0; k < list.length; k++) {
      const row = --starts[cells[k]];
      const id = list[k] & mask;
      ids[row] = id;
      xs[row] = x[id];
      ys[row] = y[id];
    }
  }
  return { columns, starts, ids, xs, ys, cellAt, fill };
}
