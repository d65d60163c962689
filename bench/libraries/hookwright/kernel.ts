import { f32, type World } from 'hookwright';
import { kernel } from 'hookwright/simd';
import type { Workload } from '../../harness/timing.js';
import { DATA, DT, FRAGMENTED, inTurn, PACKED, SIMPLE, Z } from '../../scenarios/core.js';
import { warmUp as warmUpCore } from './warm-up.js';
import { type LaidOut, layOut, movingWorld, Position, positionChecksum, Velocity } from './worlds.js';

type Type = LaidOut['types'][number];

/** A game has many kernels, so the calls that `run` makes must not be tuned to one. */
export function warmUp(): void {
  warmUpCore();
  const { step } = packed5();
  for (let k = 0; k < 1000; k++) step();
}

function doubler(world: World, type: Type): () => void {
  const double = kernel(world.query(type), {}, (row) => row(type).value.mulAssign(2));
  return () => double.run();
}

function swapper(world: World, first: Type, second: Type): () => void {
  const swap = kernel(world.query(first, second), {}, (row) => {
    const kept = row(first).value;
    row(first).value.assign(row(second).value);
    row(second).value.assign(kept);
  });
  return () => swap.run();
}

export function packed5(): Workload {
  const { world, types, checksum } = layOut(PACKED);
  return { step: inTurn(types.map((type) => doubler(world, type))), checksum };
}

export function simpleIter(): Workload {
  const { world, types, checksum } = layOut(SIMPLE);
  const [A, B, C, D, E] = types;
  return { step: inTurn([swapper(world, A, B), swapper(world, C, D), swapper(world, C, E)]), checksum };
}

export function fragIter(): Workload {
  const { world, types, checksum } = layOut(FRAGMENTED);
  return { step: inTurn([doubler(world, types[DATA]), doubler(world, types[Z])]), checksum };
}

export function move(count: number, churned: boolean): Workload {
  const world = movingWorld(count, churned);
  const movement = kernel(world.query(Position, Velocity), { dt: f32 }, (row, { dt }) => {
    row(Position).x.addAssign(row(Velocity).x.mul(dt));
    row(Position).y.addAssign(row(Velocity).y.mul(dt));
  });
  const step = (): void => {
    movement.params.dt = DT;
    movement.run();
  };
  return { step, checksum: () => positionChecksum(world) };
}
