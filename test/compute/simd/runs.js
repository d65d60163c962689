// Prints, as JSON, the bytes that one warm run of some kernels, or one search, allocates, for each back end.
import { byDepth, Changed, ChildOf, Children, component, entityRef, f32, i32, u32, World } from 'hookwright';
import { atan2, cos, exp, log, sin } from 'hookwright/math';
import { argMin, count, kernel, kernelArray, max, sum } from 'hookwright/simd';
import { grid } from 'hookwright/spatial';
import { bytesPerOperation } from '../../allocation/measure.js';

const FRAMES = 20_000;
const Body = component('Body', { x: f32, y: f32, speed: f32.default(0.7), seed: u32, age: i32, prey: entityRef });
const Odd = component('Odd');

/** Each gives a frame, which returns how much it found. */
const SCENES = {
  arithmetic(world) {
    const move = kernel(world.query(Body), { dt: f32, salt: u32 }, (row, { dt, salt }) => {
      const { x, speed, seed, age } = row(Body);
      x.assign(x.add(speed.mul(dt)).clamp(-9.5, 1e6).abs().sqrt());
      seed.assign(seed.mul(0x9e37_79b9).bitXor(salt).max(seed.div(3)));
      age.assign(seed.toF32().toI32().shiftRight(age).neg());
      row.flag(x.greaterThan(0.5));
    });
    const follow = kernel(world.query(Changed(Body)), {}, (row) => row(Body).speed.addAssign(0.001));
    return (k) => {
      move.params.dt = k / 7;
      move.params.salt = 4_000_000_000 + k;
      move.run();
      follow.run();
      return move.flagged.count;
    };
  },
  others(world) {
    const cells = grid(world.query(Body, Odd), Body, ['x', 'y'], { cell: 1 });
    const packed = kernelArray(world, Float32Array, 2 * world.capacity);
    const hunt = kernel(world.query(Body), {}, (row) => {
      const { x, y, prey, age } = row(Body);
      prey.assign(row.near(cells, 1, (other) => argMin(other(Body).speed.sub(other.distanceSquared))));
      age.assign(row.related(Children, () => count()));
      y.assign(row.via(prey)(Body).y.add(row.random(1)).sin());
      row.when(age.equal(0), () => row.pack(packed, [x, y]));
      return { total: sum(y), highest: max(y), lowest: argMin(y) };
    });
    const inherit = kernel(byDepth(world.query(Body), ChildOf), {}, (row) =>
      row(Body).speed.assign(row.via(ChildOf)(Body).speed.cos()),
    );
    const seen = new Float64Array(1);
    return () => {
      hunt.run();
      inherit.run();
      seen[0] = hunt.results.total + hunt.results.highest;
      return hunt.packed;
    };
  },
  searches(world) {
    const cells = grid(world.query(Body), Body, ['x', 'y'], { cell: 1 });
    const odd = world.query(Odd);
    const { y } = world.columns(Body);
    const [point, far] = [new Float32Array(2), [99.5, 99.5]];
    const look = (search) => {
      let found = 0;
      for (let n = 0; n < 4; n++) {
        point[0] = y[n];
        found += search.within(point, y[3] + 4.25).count + search.inBox(point, far).count;
        if (search.nearest(point, y[3] + 4.5) !== search.nearest(far, Infinity, odd)) found++;
      }
      return found;
    };
    return (k) => {
      y[3] = (k & 15) / 3;
      return look(cells.update());
    };
  },
  maths() {
    const out = new Float32Array(1);
    return (k) => {
      out[0] = sin(k) + cos(k / 3) + atan2(k, 0.5) + exp(-k / 9) + log(k + 1.5);
      return Math.ceil(out[0]);
    };
  },
};

const results = {};
for (const memory of ['wasm', 'plain']) {
  for (const [name, prepare] of Object.entries(SCENES)) {
    const world = new World({ memory, capacity: 64 });
    const entities = Array.from({ length: name === 'others' ? 12 : 40 }, (_, n) =>
      world.spawn(Body({ x: n / 3, seed: n })),
    );
    for (let n = 1; n < entities.length; n += 2) world.insert(entities[n], Odd, ChildOf({ target: entities[n - 1] }));
    const frame = prepare(world);
    let found = 0;
    const frames = () => {
      for (let k = 0; k < FRAMES; k++) {
        if (k & 1) world.insert(entities[7], Body);
        else world.remove(entities[7], Body);
        found = frame(k);
      }
    };
    results[`${name} in ${memory} memory`] = { bytes: bytesPerOperation(frames, FRAMES, { maxRounds: 50 }), found };
  }
}

console.log(JSON.stringify(results));
