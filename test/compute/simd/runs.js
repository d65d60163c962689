// Prints, as JSON, the bytes that one warm run of a kernel allocates, for each back end.
import { Changed, component, f32, i32, u32, World } from 'hookwright';
import { kernel } from 'hookwright/simd';
import { bytesPerOperation } from '../../allocation/measure.js';

const RUNS = 10_000;
const Body = component('Body', { x: f32, speed: f32.default(0.7), seed: u32, age: i32 });
const results = {};

for (const memory of ['wasm', 'plain']) {
  const world = new World({ memory, capacity: 256 });
  const entities = Array.from({ length: 40 }, (_, n) => world.spawn(Body({ x: n / 3, seed: n })));
  const move = kernel(world.query(Body), { dt: f32, salt: u32 }, (row, { dt, salt }) => {
    const { x, speed, seed, age } = row(Body);
    x.assign(x.add(speed.mul(dt)).clamp(-9.5, 1e6).abs().sqrt());
    seed.assign(seed.mul(0x9e37_79b9).bitXor(salt).max(seed.div(3)));
    age.assign(seed.toF32().toI32().shiftRight(age).neg());
    row.flag(x.greaterThan(0.5));
  });
  const follow = kernel(world.query(Changed(Body)), {}, (row) => row(Body).speed.addAssign(0.001));
  const { params } = move;
  const runs = () => {
    for (let k = 0; k < RUNS; k++) {
      params.dt = k / 7;
      params.salt = 4_000_000_000 + k;
      if (k & 1) world.insert(entities[7], Body);
      else world.remove(entities[7], Body);
      move.run();
      follow.run();
    }
  };
  results[move.backend] = { bytes: bytesPerOperation(runs, 2 * RUNS, { maxRounds: 50 }), flagged: move.flagged.count };
}

console.log(JSON.stringify(results));
