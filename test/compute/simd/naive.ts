// What a kernel means, one entity at a time, by `world.get` and a test of every pair.
import { ChildOf, related, World } from 'hookwright';
import { slotsOf } from '../../support/worlds.js';
import { Data, Loose, Place, randomBuild } from './random-frames.js';
import { OPERATORS, toType } from './reference.js';

const { fround } = Math;

class Value {
  constructor(
    readonly type,
    private readonly held,
  ) {}

  get value() {
    return this.held();
  }

  copy() {
    return constant(this.type, this.value);
  }

  select(ifTrue, ifFalse) {
    return (this.value ? ifTrue : ifFalse).copy();
  }
}

const constant = (type, value) => new Value(type, () => value);
const plain = (type, given) => (given instanceof Value ? given.value : toType(type, given));

for (const [name, { arity, gives, apply }] of Object.entries(OPERATORS)) {
  Value.prototype[name] = function (...others) {
    const operands = [this, ...others].slice(0, arity).map((operand) => plain(this.type, operand));
    return constant(gives ?? this.type, apply(this.type, operands));
  };
}

const TYPES = { u: 'u32', on: 'condition', target: 'entity', who: 'entity' };
const FLOATS = ['f', 'four', 'two', 'x', 'y', 'at', 'value'];
const typeOf = (name) => TYPES[name] ?? (FLOATS.includes(name) ? 'f32' : 'i32');

/** `make` is given a field's name, its length and the element. */
function fieldsOf(values, make) {
  const one = (name, given) =>
    given.length ? Array.from(given, (_, element) => make(name, given.length, element)) : make(name, 1, 0);
  return Object.fromEntries(Object.entries(values).map(([name, given]) => [name, one(name, given)]));
}

const constantsOf = (values) =>
  fieldsOf(values, (name, length, element) =>
    constant(typeOf(name), length > 1 ? values[name][element] : values[name]),
  );

const total = (method) => (value, where) => ({
  method,
  type: value.type,
  value: value.value,
  counts: where?.value ?? true,
});
const TOTALS = {
  ...Object.fromEntries(['sum', 'min', 'max', 'argMin'].map((method) => [method, total(method)])),
  count: (where) => total('sum')(constant('i32', 1), where),
};
const EXTREMES = { f32: [-Infinity, Infinity], i32: [-(2 ** 31), 2 ** 31 - 1], u32: [0, 2 ** 32 - 1] };

/** `rows` are pairs of an entity and its totals, in slot order. `shape` is any row's totals. */
function fold(shape, rows, isInKernel) {
  const folded = Object.entries(shape).map(([name, { method, type }]) => {
    const counted = rows
      .filter(([, totals]) => totals[name].counts)
      .map(([entity, totals]) => [entity, totals[name].value]);
    const values = counted.map(([, value]) => value);
    const numbers = values.filter((value) => !Number.isNaN(value));
    const [lowest, highest] = EXTREMES[isInKernel ? type : 'f32'];
    const least = Math.min(highest, ...numbers);
    if (method === 'argMin') return [name, constant('entity', counted.find(([, value]) => value === least)?.[0] ?? 0)];
    if (method !== 'sum') return [name, constant(type, method === 'min' ? least : Math.max(lowest, ...numbers))];
    const sum = values.reduce((a, b) => a + b, 0);
    return [name, constant(type, isInKernel ? toType(type, sum) : sum)];
  });
  return Object.fromEntries(folded);
}

/** Does to the scene's world what its random kernel should, and returns what the kernel should report. */
export function runNaively(scene, seed) {
  const { world, query, over, isByDepth, grids, table } = scene;
  const types = [Place, Data, Loose];
  const blank = new World({ capacity: 8, memory: 'plain' });
  const defaults = new Map(types.map((type) => [type, blank.get(blank.spawn(type), type)]));
  const rowOf = (entity, type) => (world.has(entity, type) ? world.get(entity, type) : defaults.get(type));
  const everyone = slotsOf(world.query()).map((slot) => world.entityAt(slot));
  const before = new Map(everyone.map((entity) => [entity, new Map(types.map((type) => [type, rowOf(entity, type)]))]));
  const otherOf = (entity, isNew = false) =>
    Object.assign((type) => constantsOf(isNew ? rowOf(entity, type) : (before.get(entity) ?? defaults).get(type)), {
      has: (type) => constant('condition', world.has(entity, type)),
      entity: constant('entity', before.has(entity) ? entity : 0),
    });
  const bySlot = (a, b) => world.slotOf(a) - world.slotOf(b);
  const params = constantsOf({
    ...scene.params,
    f: fround(scene.params.f),
    i: (scene.params.i << 24) >> 24,
    two: [0, -4],
  });
  const done = new Map();

  for (const slot of slotsOf(over)) {
    const entity = world.entityAt(slot);
    const mine = { flagged: false, packs: new Map() };
    let isOn = true;
    const field = (columns) => (name, length, element) => {
      const [column, at, type] = [columns[name], slot * length + element, typeOf(name)];
      const made = new Value(type, () => (type === 'condition' ? column[at] !== 0 : column[at]));
      const assign = (given) => isOn && Reflect.set(column, at, +plain(type, given));
      return Object.assign(made, { assign, addAssign: (given) => assign(made.add(given)) });
    };
    const visitAll = (others, visit, faceOf) =>
      fold(
        visit(faceOf(entity)),
        others.map((other) => [other, visit(faceOf(other))]),
        true,
      );
    const row = Object.assign((type) => fieldsOf(defaults.get(type), field(world.columns(type))), {
      entity: constant('entity', entity),
      random: () => constant('f32', 0),
      lookUp: (_, index) => constant('i32', table[index.value] ?? 0),
      flag: (condition) => Object.assign(mine, { flagged: mine.flagged || (isOn && condition.value) }),
      pack: (array, values) =>
        isOn &&
        mine.packs.set(
          array,
          values.map(({ value }) => value),
        ),
      when(condition, then) {
        const wasOn = isOn;
        isOn &&= condition.value;
        then();
        isOn = wasOn;
      },
      via: (link) =>
        link instanceof Value
          ? otherOf(link.value)
          : otherOf(world.has(entity, link) ? world.get(entity, link).target : 0, isByDepth && link === ChildOf),
      related: (backlink, visit) => visitAll(related(world, entity, backlink).sort(bySlot), visit, otherOf),
      near(grid, radius, visit) {
        const { over: members, fields } = grids.find((each) => each.grid === grid);
        const placeOf = (its) => {
          const { x, y, at } = before.get(its).get(Place);
          return fields === 'at' ? [...at] : [x, y];
        };
        const [here, reach] = [placeOf(entity), plain('f32', radius)];
        const offsetOf = (other) => placeOf(other).map((value, axis) => fround(value - here[axis]));
        const squareOf = (other) => offsetOf(other).reduce((sum, part) => fround(sum + fround(part * part)), 0);
        const isNear = (other) =>
          other !== entity &&
          [...here, ...placeOf(other)].every(Number.isFinite) &&
          reach >= 0 &&
          squareOf(other) <= fround(reach * reach);
        return visitAll([...members].filter(isNear), visit, (other) =>
          Object.assign(otherOf(other), {
            offset: offsetOf(other).map((part) => constant('f32', part)),
            distanceSquared: constant('f32', squareOf(other)),
          }),
        );
      },
    });
    done.set(entity, Object.assign(mine, { totals: randomBuild(seed, scene, TOTALS)(row, params) }));
  }

  const rows = [...query].map((entity) => [entity, done.get(entity)]);
  const packed = rows.filter(([, { packs }]) => packs.size > 0);
  packed.forEach(([, { packs }], place) => {
    for (const [array, values] of packs) array.set(values, place * values.length);
  });
  const results = fold(
    rows[0]?.[1].totals ?? {},
    rows.map(([entity, { totals }]) => [entity, totals]),
    false,
  );
  const slots = rows.filter(([, { flagged }]) => flagged).map(([entity]) => world.slotOf(entity));
  return {
    flagged: { slots, count: slots.length },
    results: Object.fromEntries(Object.entries(results).map(([name, { value }]) => [name, value])),
    packed: packed.length,
    strides: new Map([...(packed[0]?.[1].packs ?? [])].map(([array, values]) => [array, values.length])),
  };
}
