/** The same work on the same columns, as fast as we can write it in plain JavaScript. */
import { byDepth, ChildOf } from 'hookwright';
import type { Workload } from '../../harness/timing.js';
import { Crowd, checksumOf, Global, Position, RADIUS, STEP, sceneOf, Unit } from './scene.js';

export function steer(count: number): Workload {
  const { world, units, checksum } = sceneOf(count);
  const { x, y } = world.columns(Position);
  const { heading, target } = world.columns(Unit);
  const step = (): void => {
    const { slots } = units.matches();
    for (let k = 0; k < count; k++) {
      const slot = slots[k];
      const goal = world.slotOf(target[slot]);
      const angle = Math.atan2(y[goal] - y[slot], x[goal] - x[slot]);
      heading[slot] = angle;
      x[slot] += Math.cos(angle) * STEP;
      y[slot] += Math.sin(angle) * STEP;
    }
  };
  return { step, checksum: () => checksum(heading) };
}

/** It knows the world's bounds, has a border of empty cells, and takes the units in cell order. */
export function neighbours(count: number): Workload {
  const { world, units, side, nudge, checksum } = sceneOf(count);
  const { x, y } = world.columns(Position);
  const { pushX, pushY } = world.columns(Crowd);
  const width = side + 2;
  const starts = new Int32Array(width * width + 2);
  const [cells, owners] = [new Int32Array(count), new Int32Array(count)];
  const [xs, ys] = [new Float32Array(count), new Float32Array(count)];
  const cellOf = (across: number, up: number): number =>
    (((up / RADIUS) | 0) + 1) * width + ((across / RADIUS) | 0) + 1;
  const sort = (): void => {
    const { slots } = units.matches();
    starts.fill(0);
    for (let k = 0; k < count; k++) {
      cells[k] = cellOf(x[slots[k]], y[slots[k]]);
      starts[cells[k] + 2]++;
    }
    for (let cell = 2; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
    for (let k = 0; k < count; k++) {
      const at = starts[cells[k] + 1]++;
      owners[at] = slots[k];
      xs[at] = x[slots[k]];
      ys[at] = y[slots[k]];
    }
  };
  const push = (): void => {
    for (let k = 0; k < count; k++) {
      const ownX = xs[k];
      const ownY = ys[k];
      const cell = cellOf(ownX, ownY);
      let sumX = 0;
      let sumY = 0;
      for (let row = cell - width; row <= cell + width; row += width) {
        for (let other = starts[row - 1], end = starts[row + 2]; other < end; other++) {
          const dx = xs[other] - ownX;
          const dy = ys[other] - ownY;
          const room = RADIUS * RADIUS - dx * dx - dy * dy;
          // With no branch, which would be guessed wrong a third of the time.
          const weight = room + Math.abs(room);
          sumX += dx * weight;
          sumY += dy * weight;
        }
      }
      pushX[owners[k]] = sumX / 2;
      pushY[owners[k]] = sumY / 2;
    }
  };
  const step = (): void => {
    nudge();
    sort();
    push();
  };
  return { step, checksum: () => checksum(pushX, pushY) };
}

export function matrices(count: number): Workload {
  const { world, units } = sceneOf(count);
  const array = new Float32Array(16 * count);
  const order = byDepth(units, ChildOf);
  const local = world.columns(Position);
  const { heading } = world.columns(Unit);
  const { x, y, cos, sin } = world.columns(Global);
  const { target } = world.columns(ChildOf);
  const step = (): void => {
    const { slots } = order.matches();
    for (let k = 0, at = 0; k < count; k++, at += 16) {
      const slot = slots[k];
      let ownX = local.x[slot];
      let ownY = local.y[slot];
      let c = Math.cos(heading[slot]);
      let s = Math.sin(heading[slot]);
      if (world.isAlive(target[slot])) {
        const parent = world.slotOf(target[slot]);
        const turned = cos[parent] * c - sin[parent] * s;
        s = sin[parent] * c + cos[parent] * s;
        c = turned;
        ownX = x[parent] + local.x[slot] * cos[parent] - local.y[slot] * sin[parent];
        ownY = y[parent] + local.x[slot] * sin[parent] + local.y[slot] * cos[parent];
      }
      array[at] = array[at + 5] = cos[slot] = c;
      array[at + 1] = sin[slot] = s;
      array[at + 4] = -s;
      array[at + 12] = x[slot] = ownX;
      array[at + 13] = y[slot] = ownY;
      array[at + 10] = array[at + 15] = 1;
      array[at + 2] = array[at + 3] = array[at + 6] = array[at + 7] = 0;
      array[at + 8] = array[at + 9] = array[at + 11] = array[at + 14] = 0;
    }
  };
  return { step, checksum: () => checksumOf(array) };
}
