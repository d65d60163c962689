import assert from 'node:assert/strict';
import { test } from 'uvu';

/** How many more arrays and buffers the host gives. */
let granted = Number.POSITIVE_INFINITY;

// Before the library is loaded, since it keeps these constructors in a table. `slice` and `filter` come here too.
for (const name of Object.getOwnPropertyNames(globalThis).filter((one) =>
  /^((Int|Uint|Float)\d+Array|ArrayBuffer)$/.test(one),
)) {
  const Type = globalThis[name];
  Type.prototype.constructor = globalThis[name] = new Proxy(Type, {
    construct(_, args) {
      const isView = args[0] instanceof ArrayBuffer;
      if (!isView && granted-- <= 0) throw new RangeError('Array buffer allocation failed');
      return new Type(...args);
    },
  });
}

const ecs = await import('hookwright');
const { audit } = await import('hookwright/debug');
const { codec, entityToJSON, load, save, Transient } = await import('hookwright/snapshot');
const {
  bundle,
  ChildOf,
  clone,
  component,
  connect,
  entityRef,
  f32,
  f64,
  pair,
  ref,
  resource,
  str,
  u8,
  vec,
  withChildren,
} = ecs;

const Body = component('Body', { at: vec(f32, 2), hp: u8, name: str, aim: entityRef });
const Cargo = component('Cargo', { bytes: ref(), cache: ref(() => new Date(0)) });
const Old = component('Old', { size: vec(u8, 2) });
const [Follows] = ecs.relationship('Follows', 'Followers');
const Holds = pair('Holds', { count: u8 });
const Knows = pair('Knows');
const Score = resource('Score', () => ({ points: 0 }));
const BYTES = Uint8Array.of(1, 2);
const codecs = [
  codec(Cargo, 'bytes', { encode: () => BYTES, decode: (bytes) => bytes.length }),
  codec(Score, {
    encode: (score) => JSON.stringify(score) + ' '.repeat(2000),
    decode: JSON.parse,
    assign: Object.assign,
  }),
];
const Gear = component('Gear', { teeth: u8 });
const saving = { components: [Body, Cargo, Old, Follows, Holds, Knows, Gear], codecs };

const Needed = component('Needed', { level: u8 });
const New = component('New', { size: vec(f32, 2) }, { requires: [Needed] });
const Wider = component('Gear', { teeth: f64, added: u8 });
const loading = {
  components: [Body, Cargo, New, Needed, Follows, Holds, Wider],
  codecs,
  drop: ['Knows'],
  version: 1,
  migrations: [
    { component: 'Old', before: 1, migrate: ({ size }, { other }) => New({ size: other('Body')?.at ?? size }) },
  ],
};

/** A world with holes in its slots, something of every kind, and more links than a new command buffer has room for. */
function colony(...more) {
  const world = new ecs.World({ capacity: 512, memory: 'plain' });
  const hole = world.spawn();
  const camera = world.spawn(Transient);
  const root = world.spawn(Body({ name: 'root' }), Cargo({ bytes: 2 }), Follows({ target: camera }), ...more);
  for (let k = 0; k < 70; k++) {
    const child = world.spawn(ChildOf({ target: root }), k % 3 ? Body({ hp: k, aim: root }) : bundle(...more));
    if (k < 2) connect(world, root, Holds({ count: k }), child);
    if (k === 3 && more.length > 0) connect(world, child, Knows, root);
  }
  world.despawn(hole);
  world.resource(Score).points = more.length;
  return { world, root };
}

const FILE = save(colony(Old, Gear).world, saving);

/** All that can be seen of a world, and the handles that it gives next. */
function futureOf({ world }) {
  audit(world);
  const components = [Body, Cargo, New, Needed, Follows, ChildOf, Holds, Holds.source, Holds.target];
  const rows = [...world.query()].map((entity) => [entity, entityToJSON(world, entity, { components })]);
  return JSON.stringify([rows, world.resource(Score), Array.from({ length: 100 }, () => world.spawn())]);
}

function failInTurn(name, least, setUp, call) {
  test(`${name} gives OUT_OF_MEMORY and an untouched world, whichever allocation is refused`, () => {
    const untouched = futureOf(setUp());
    const done = setUp();
    call(done);
    const expected = futureOf(done);
    for (let turn = 0; ; turn++) {
      const scene = setUp();
      let heard = 0;
      for (const on of [ecs.onEnter(), ecs.onExit()]) scene.world.observe(on, () => heard++);
      granted = turn;
      let failure = null;
      try {
        call(scene);
      } catch (error) {
        failure = error;
      }
      granted = Number.POSITIVE_INFINITY;
      if (failure === null) return assert.ok(turn >= least && futureOf(scene) === expected, `done after ${turn}`);
      assert.equal(failure.code, 'OUT_OF_MEMORY', failure.stack);
      assert.equal(heard, 0, failure.stack);
      // Every other time, the call is tried again instead.
      if (turn % 2) call(scene);
      assert.ok(futureOf(scene) === (turn % 2 ? expected : untouched), failure.stack);
    }
  });
}

const bare = () => ({ world: new ecs.World({ capacity: 512, memory: 'plain' }) });
failInTurn(
  'save',
  15,
  () => colony(Old, Gear),
  ({ world }) => save(world, saving),
);
failInTurn(
  'save with roots',
  15,
  () => colony(Old, Gear),
  ({ world, root }) => save(world, { ...saving, roots: [root] }),
);
failInTurn('load', 60, bare, ({ world }) => load(world, FILE, loading));
failInTurn('load with replace', 40, colony, ({ world }) => load(world, FILE, { ...loading, replace: true }));
failInTurn('clone', 2, colony, ({ world, root }) => clone(world, root));
const TREE = bundle(Body, withChildren(bundle(New, withChildren(Wider)), Needed));
failInTurn('a small withChildren', 10, bare, ({ world }) => world.spawn(TREE));

test('a wide withChildren that the command buffer has no room for is reported, and holds no slot', () => {
  const { world } = bare();
  const wide = withChildren(...new Array(200).fill(Needed));
  world.despawn(world.spawn(withChildren(Needed)));
  granted = 0;
  try {
    assert.throws(() => world.spawn(wide), { code: 'OUT_OF_MEMORY' });
  } finally {
    granted = Number.POSITIVE_INFINITY;
  }
  audit(world);
  world.spawnBatch(512 - world.entityCount, Needed);
});

test.run();
