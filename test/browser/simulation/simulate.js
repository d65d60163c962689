// Bodies orbit, escape and are captured. It uses only arithmetic that every engine must round alike.
import { App, bundle, entityToNumber, f32, system, Update } from 'hookwright';
import { startPool } from 'hookwright/parallel';
import { kernel } from 'hookwright/simd';
import { load, save } from 'hookwright/snapshot';
import { Attendance, attract, Captured, Position, Ring, Velocity } from './jobs.js';

const BODIES = 10_000;
const FRAMES = 120;

/** `result` must be the same on every host. `host` is what this one gave. */
export async function simulate(poolOptions) {
  const app = new App({ capacity: 16_384 });
  const { world } = app;
  const result = { checksum: 0, hooks: 0, escaped: 0, captured: 0, savedBytes: 0 };
  const mix = (integer) => {
    result.checksum = Math.imul(result.checksum ^ integer, 0x01000193) >>> 0;
    result.checksum = (result.checksum ^ (result.checksum >>> 15)) >>> 0;
  };
  let seed = 1;
  const random = () => {
    seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) | 0;
    return seed / 2 ** 31;
  };

  // The checksum takes in each hook as it runs, so it depends on their order.
  const hook =
    (sign) =>
    (_, { entity, slot, columns }) => {
      result.hooks++;
      mix(entityToNumber(entity));
      mix(sign * columns.index[slot]);
    };
  world.registerHooks(Ring, { onInsert: hook(1), onReplace: hook(-1) });
  world.observe(Captured, ({ commands }, { entity, data }) => {
    result.captured++;
    mix(data.speed * 1e6);
    commands.despawn(entity);
  });

  const bodies = world.query(Position, Velocity, Ring);
  const columns = [...Object.values(world.columns(Position)), ...Object.values(world.columns(Velocity))];
  const pool = await startPool(world, { jobs: [attract], timeout: 60_000, startTimeout: 60_000, ...poolOptions });
  const move = kernel(bodies, { delta: f32.default(0.1) }, (row, { delta }) => {
    const { x, y } = row(Position);
    x.addAssign(row(Velocity).x.mul(delta));
    y.addAssign(row(Velocity).y.mul(delta));
    row.flag(x.mul(x).add(y.mul(y)).sqrt().greaterThan(100));
  });
  attract.params.pull = 9;
  attract.params.threads = pool.workers + 1;

  const body = bundle(Position, Velocity, Ring);
  const scatter = (slot) => {
    for (const [k, column] of columns.entries()) column[slot] = random() * (k < 2 ? 70 : 12);
  };
  app.addSystems(
    Update,
    system('refill', () => () => world.spawnBatch(BODIES - bodies.count(), body, scatter)),
    system('attract', () => () => pool.run(attract, bodies)),
    system('move', () => () => {
      move.run();
      result.escaped += move.flagged.count;
      for (let k = 0; k < move.flagged.count; k++) world.commands.despawn(world.entityAt(move.flagged.slots[k]));
    }),
  );
  const play = () => {
    for (let frame = 0; frame < FRAMES / 3; frame++) app.update(1 / 60);
  };

  // The bytes of a save go into the checksum, and so do the hooks that fire as the world is taken back to it.
  const components = [Position, Velocity, Ring];
  play();
  const saved = save(world, { components });
  result.savedBytes = saved.length;
  for (const byte of saved) mix(byte);
  play();
  load(world, saved, { components, replace: true });
  play();
  await pool.close();

  for (const column of columns) {
    const bits = new Int32Array(column.buffer, column.byteOffset, column.length);
    bodies.each((_, slot) => mix(bits[slot]));
  }
  const host = {
    memory: world.memory,
    backend: move.backend,
    threads: world.resource(Attendance)[0],
    fallback: pool.fallback?.code ?? null,
  };
  return { result, host };
}
