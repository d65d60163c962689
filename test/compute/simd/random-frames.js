// Random worlds, and random kernels that use every operation. Plain JavaScript, since other hosts run it too.
import * as ecs from 'hookwright';
import * as simd from 'hookwright/simd';
import { grid } from 'hookwright/spatial';

const { ChildOf, Children, bool, component, entityRef, f32, i8, i16, i32, u8, u16, u32, vec } = ecs;

export const Place = component('Place', { x: f32, y: f32, at: vec(f32, 3) });
export const Data = component('Data', {
  f: f32.default(2.5),
  four: vec(f32, 5).default([1, 2, 3, 4, 5]),
  i: i32.default(-7),
  u: u32,
  tiny: i8.default(-3),
  byte: u8.default(200),
  short: i16,
  pair: vec(u16, 2).default([9, 65_535]),
  on: bool.default(true),
  target: entityRef,
});
/** Only the two back ends are compared on it: it takes random numbers, and sums whose order matters. */
export const Loose = component('Loose', { value: f32 });
export const Marked = component('Marked');
export const [InSquad, Members] = ecs.relationship('InSquad', 'Members');
export const PARAMS = { f: f32, i: i8, u: u32, on: bool, who: entityRef, two: vec(f32, 2) };

/** For each type of expression, the fields that have it, as a name and perhaps an element. */
const FIELDS = {
  f32: [['f'], ['four', 0], ['four', 1], ['four', 2], ['four', 3], ['four', 4]],
  i32: [['i'], ['tiny'], ['byte'], ['short'], ['pair', 0], ['pair', 1]],
  u32: [['u']],
  condition: [['on']],
  entity: [['target']],
};
const NUMBERS = ['f32', 'i32', 'u32'];

export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e37_79b9);
  const random = (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  return Object.assign(random, { pick: (list) => list[random(list.length)] });
}

/** Several kinds spawned in turn and then churned, with strays, a pile, dead targets and short chains of parents. */
function populate(world, random, size) {
  const side = Math.sqrt(size) * random.pick([0.5, 1, 4]);
  const odd = () => random.pick([NaN, Infinity, -Infinity, 1e30, -1e30, -0, 3e8]);
  const float = () => (random(40) === 0 ? odd() : (random(2001) - 1000) / 70);
  const coordinate = () => (random(60) === 0 ? odd() : Math.round((random(1000) / 1000 - 0.5) * side * 4) / 4);
  const isDense = random(3) === 0;
  const all = [];
  const spawn = () => {
    const [x, y, z] = random(30) === 0 ? [1, 1, 1] : [coordinate(), coordinate(), coordinate() / 4];
    const data = { f: float(), four: Array.from({ length: 5 }, float), i: random(41) - 20, u: random(2 ** 32) };
    const small = { tiny: random(256), byte: random(256), short: random(65_536), pair: [random(9), random(65_536)] };
    const target = random(20) === 0 ? random(2 ** 32) | 0 : (random.pick(all) ?? 0);
    const parts = [Place({ x, y, at: [x, y, z] }), Data({ ...data, ...small, on: random(2) === 0, target })];
    const entity = world.spawn(Loose, ...parts.filter(() => isDense || random(4) > 0), ...(random(3) ? [] : [Marked]));
    for (const link of [ChildOf, InSquad]) {
      const other = all[link === InSquad ? random(1 + (all.length >> 3)) : random(all.length)];
      if (random(link === InSquad ? 4 : 2) > 0 && world.isAlive(other)) world.insert(entity, link({ target: other }));
    }
    all.push(entity);
  };
  for (let n = 0; n < size; n++) spawn();
  return (count) => {
    for (let n = 0; n < count; n++) world.despawn(all[all.length - 1 - random(all.length >> 1)]);
    for (let n = 0; n < count; n++) spawn();
  };
}

/** A world, and all that a kernel on it may use. `churn` moves it on. */
export function randomScene(seed, size, memory) {
  const random = seeded(seed);
  const world = new ecs.World({ memory, capacity: 2 * size + 40 + random(70) });
  const churn = populate(world, random, size);
  churn(size >> 3);
  const query = world.query(Place, Data, Loose, ...(random(4) ? [] : [Marked]));
  const isByDepth = random(3) === 0;
  const grids = [
    [query, ['x', 'y']],
    [world.query(Place), ['x', 'y']],
    [world.query(Place, Marked), 'at'],
  ].map(([over, fields]) => ({ over, fields, grid: grid(over, Place, fields, { cell: random.pick([0.7, 1, 3]) }) }));
  const table = simd.kernelArray(world, random.pick([Int8Array, Uint16Array, Int32Array]), 13);
  for (let i = 0; i < table.length; i++) table[i] = random(2 ** 32);
  const floats = simd.kernelArray(world, Float32Array, 9 * world.capacity);
  const integers = simd.kernelArray(world, random.pick([Int32Array, Uint8Array, Int16Array]), 5 * world.capacity);
  const params = { f: random(300) / 100, i: random(999), u: random(2 ** 32), on: random(2) === 0, two: [0.1, -4] };
  params.who = query.first();
  const over = isByDepth ? ecs.byDepth(query, ChildOf) : query;
  return { world, query, over, isByDepth, grids, table, floats, integers, params, churn: () => churn(1 + (size >> 5)) };
}

/** The function of a kernel. It makes the same calls each time, on the library's expressions or on a model's numbers. */
export function randomBuild(seed, scene, { sum, count, min, max, argMin } = simd) {
  return (row, params) => {
    const fieldOf = (fields, [name, element]) => (element === undefined ? fields[name] : fields[name][element]);
    const firstTarget = row(Data).target.copy();
    const found = { f32: [], i32: [], u32: [], condition: [], entity: [] };

    /** `other` is the entity being visited, if any. */
    function expression(random, type, depth, other) {
      const next = (its = type) => expression(random, its, depth - 1, other);
      const operand = (its = type) => (random(3) > 0 ? next(its) : its === 'f32' ? (random(41) - 20) / 4 : random(9));
      const someone = () => {
        if (other && random(4) > 0) return other;
        const links = scene.isByDepth && other ? [InSquad] : [ChildOf, ChildOf, InSquad];
        if (random(3) > 0) return row.via(random.pick(links));
        return row.via(scene.isByDepth ? random.pick([firstTarget, params.who, row.entity]) : next('entity'));
      };
      const leaves = [
        () => fieldOf(row(Data), random.pick(FIELDS[type])),
        () => fieldOf(someone()(Data), random.pick(FIELDS[type])),
        () => random.pick(found[type]) ?? fieldOf(row(Data), FIELDS[type][0]),
        {
          f32: () => random.pick(other?.offset ? [...other.offset, other.distanceSquared] : [params.f, params.two[1]]),
          i32: () => params.i,
          u32: () => params.u,
          condition: () => (random(4) ? someone().has(random.pick([Marked, Data, Children])) : params.on),
          entity: () => (random(2) ? someone().entity : row.entity),
        }[type],
      ];
      if (depth <= 0) return leaves[depth < -2 ? 0 : random(4)]();
      const call = (names, of = type) => next(of)[random.pick(names)](operand(of));
      const choice = () => next('condition').select(next(), next());
      const arithmetic = () => call(['add', 'sub', 'mul', 'div', 'min', 'max']);
      const branches = {
        f32: [
          arithmetic,
          () => next()[random.pick(['sin', 'cos', 'exp', 'log', 'ceil', 'round', 'sqrt'])](),
          () => call(['atan2']),
          () => next(random.pick(['i32', 'u32', 'condition'])).toF32(),
          () => someone()(Place).x,
        ],
        i32: [arithmetic, () => next('f32').toI32(), () => row.lookUp(scene.table, next().div(9))],
        u32: [arithmetic, () => call(['shiftRight', 'bitXor']), () => next('i32').toU32()],
        condition: [
          () => call(['lessThan', 'greaterThanEqual', 'notEqual'], random.pick(NUMBERS)),
          () => next('entity')[random.pick(['equal', 'notEqual'])](next('entity')),
          () => next().not()[random.pick(['and', 'or', 'equal', 'notEqual'])](next()),
        ],
        entity: [],
      };
      return random.pick([...branches[type], choice, ...leaves.slice(0, 2)])();
    }

    /** Some totals by name, each with its type. Sums of f32 are of small whole numbers, which add up in any order. */
    function totals(random, other) {
      return Array.from({ length: 1 + random(3) }, (_, n) => {
        const [total, type] = [random.pick([sum, sum, count, min, max, argMin]), random.pick(NUMBERS)];
        const where = random(2) ? expression(random, 'condition', 1, other) : undefined;
        if (total === count) return [`i32_${n}`, count(where)];
        const value = expression(random, type, random(3), other);
        const exact = total === sum && type === 'f32' ? value.clamp(-99, 99).round() : value;
        return [`${total === argMin ? 'entity' : type}_${n}`, total(exact, where)];
      });
    }

    function visit(random) {
      const inner = random(2 ** 30);
      const describe = (other) => {
        const loose = sum((other.distanceSquared ?? other(Data).f).sin());
        return { ...Object.fromEntries(totals(seeded(inner), other)), loose };
      };
      const radius = () => random.pick([0, 1, 1.5, 2.5, 9, Infinity, params.f, row(Data).f.div(4)]);
      const { loose, ...results } = random(3)
        ? row.near(random.pick(scene.grids).grid, radius(), describe)
        : row.related(random.pick([Children, Members]), describe);
      row(Loose).value.addAssign(loose);
      for (const [name, result] of Object.entries(results)) {
        const type = name.split('_')[0];
        found[type].push(result);
        if (!scene.isByDepth && random(2)) fieldOf(row(Data), random.pick(FIELDS[type])).assign(result);
      }
    }

    function statements(random, length) {
      for (let n = 0; n < length; n++) {
        const [kind, type] = [random(9), random.pick(['f32', 'f32', 'i32', 'i32', 'u32', 'condition', 'entity'])];
        const value = (its) => expression(random, its, random(4), null);
        if (kind === 0) row.flag(value('condition'));
        else if (kind === 1) row.when(value('condition'), () => statements(random, 2));
        else if (kind === 2) row(Place).x.addAssign(value('f32').clamp(-1, 1).round());
        else if (kind === 3)
          for (let i = 0; i < 4; i++) row(Data).four[i].addAssign(row.via(ChildOf)(Data).four[3 - i]);
        else fieldOf(row(Data), random.pick(FIELDS[type])).assign(value(type));
      }
    }

    function pack(random) {
      const values = (type, most) => Array.from({ length: 1 + random(most) }, () => expression(random, type, 1, null));
      row.pack(scene.floats, values('f32', 9));
      if (random(2)) row.pack(scene.integers, values('i32', 5));
    }

    const random = seeded(seed);
    for (let left = random(3); left > 0; left--) visit(random);
    statements(random, 1 + random(6));
    if (random(2)) row(Loose).value.addAssign(row.random(params.u));
    const packing = random(4);
    if (packing === 0) pack(random);
    if (packing === 1) row.when(expression(random, 'condition', 1, null), () => pack(random));
    return Object.fromEntries(random(2) ? totals(random, null) : []);
  };
}

/** All that a run can change, with each column as its bits. */
export function outcomeOf({ world, floats, integers }, { flagged, results, packed }) {
  const bits = (array) => (array instanceof Float32Array ? new Int32Array(array.slice().buffer) : array.slice());
  const columns = [Place, Data, Loose].flatMap((type) => Object.entries(world.columns(type)));
  return {
    arrays: Object.fromEntries(
      [...columns, ['floats', floats], ['integers', integers]].map(([key, its]) => [key, bits(its)]),
    ),
    flagged: Array.from({ length: flagged.count }, (_, k) => flagged.slots[k]),
    results: { ...results },
    packed,
  };
}

/** Runs a random kernel twice, with churn in between. `run` may hand it to a pool. */
export function play(scene, seed, run = (built) => built.run()) {
  const built = simd.kernel(scene.over, PARAMS, randomBuild(seed, scene));
  Object.assign(built.params, scene.params);
  const outcomes = [0, 1].map(() => {
    scene.churn();
    run(built);
    return outcomeOf(scene, built);
  });
  return { backend: built.backend, outcomes };
}
