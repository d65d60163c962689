// A game with every kind of field, link, pair, resource and event, and what a client of it should hold.
import assert from 'node:assert/strict';
import {
  AllowDisabled,
  bool,
  ChildOf,
  Children,
  component,
  componentsOf,
  Disabled,
  entityRef,
  event,
  f32,
  f64,
  i8,
  i16,
  i32,
  NO_ENTITY,
  onAdd,
  onEnter,
  onExit,
  onInsert,
  onRemove,
  onReplace,
  pair,
  ref,
  related,
  relationship,
  resource,
  str,
  u8,
  u16,
  u32,
  vec,
  Without,
  World,
} from 'hookwright';
import { Owned, protocol, receiver } from 'hookwright/replication';
import { codec } from 'hookwright/snapshot';

export const STEP = 1 / 16;
export const Shared = component('Shared');
export const Flag = component('Flag');
export const Numbers = component('Numbers', { a: f32, b: f64, c: i8, d: u8, e: i16, f: u16, g: i32, h: u32, on: bool });
export const Vectors = component('Vectors', { bytes: vec(u8, 3), shorts: vec(i16, 3), doubles: vec(f64, 2) });
export const Rough = component('Rough', { x: f32, y: f64, path: vec(f32, 3), exact: u8 });
export const Aim = component('Aim', { at: entityRef, power: u8, other: entityRef });
export const Label = component('Label', { text: str, size: u8 });
export const Team = component('Team', { id: u8, leader: entityRef }, { immutable: true });
export const Mesh = component('Mesh', { scale: f32.default(2), parts: ref(() => []) });
export const Bag = component('Bag', { items: ref<number[]>(), cache: ref(() => ({})) }, { requires: [Mesh] });
export const Secret = component('Secret', { code: u32, note: str });
export const Unsent = component('Unsent', { value: f64 });
export const [Follows, Followers] = relationship('Follows', 'Followers');
export const [Inside, Contents] = relationship('Inside', 'Contents', { linkedDespawn: true });
export const Likes = pair('Likes', { much: u8 });
export const Owes = pair('Owes', { sum: u16 }, { immutable: true });
export const Score = resource<{ points: number }>('Score');
export const Shout = event('Shout', { text: str, by: entityRef, loud: f32, at: vec(u16, 2) }, { bubbles: ChildOf });

export const VALUED = [Flag, Numbers, Vectors, Rough, Aim, Label, Team, Bag, Secret, Disabled];
export const LINKS = [
  [ChildOf, Children],
  [Follows, Followers],
  [Inside, Contents],
];
export const PAIRS = [Likes, Owes];
const PAIR_LINKS = PAIRS.flatMap((type) => [
  [type.source, type.outgoing],
  [type.target, type.incoming],
]);
export const ALL_LINKS = [...LINKS, ...PAIR_LINKS];
const ALL = [...VALUED, ...PAIRS, ...ALL_LINKS.flat(), Owned];

export const zoo = protocol({
  version: 1,
  components: [...VALUED, ...LINKS.map(([link]) => link), ...PAIRS],
  quantize: [{ component: Rough, fields: ['x', 'y', 'path'], step: STEP }],
  ownerOnly: [Secret, Owes],
  predicted: [Rough, Aim, Vectors],
  drop: ['Bag.cache'],
  events: [Shout],
  codecs: [
    codec(Bag, 'items', { encode: (items) => Uint8Array.from(items), decode: (data) => [...data] }),
    codec(Score, { encode: ({ points }) => `${points}`, decode: (data) => ({ points: +data }), assign: Object.assign }),
  ],
});

export const sharedOf = (world) => world.query(Shared, AllowDisabled);
export const everyone = (world) => [...world.query(AllowDisabled)];

const ODD = [0, -0, Number.NaN, Infinity, -Infinity, 1e-40, 255, -1];

/** Values for any of the components above. */
export function randomValues(type, random, pick) {
  const number = () => (random(8) === 0 ? ODD[random(ODD.length)] : (random(4000) - 2000) / 7);
  const one = (field, name) => {
    if (field === str) return ['', 'ann', 'zoë', '\ud800漢', 'x'.repeat(70)][random(5)];
    if (field === bool) return random(2) === 0;
    if (field === entityRef) return random(4) === 0 ? NO_ENTITY : pick();
    if (name === 'items') return Array.from({ length: random(3) }, () => random(256));
    return field.length > 0 ? Array.from({ length: field.length }, number) : number();
  };
  const fields = Object.entries(type.schema).filter(([name]) => name !== 'cache');
  return Object.fromEntries(fields.map(([name, field]) => [name, one(field, name)]));
}

/** A row as plain data, with `name` applied to its entities. */
function rowOf(world, entity, type, name, round = (value) => value) {
  const entries = Object.entries(world.get(entity, type)).map(([key, value]) => {
    if (key === 'cache') return [key, typeof value];
    if (type.schema[key] === entityRef) return [key, name(value)];
    const adjust = type === Rough && key !== 'exact' ? round : (one) => one;
    return [key, typeof value === 'object' ? Array.from(value, adjust) : adjust(value)];
  });
  return Object.fromEntries(entries);
}

/** Returns the function that works out, naively, what a peer should see of the world as it is now. */
export function sightOf(world) {
  const binding = [ChildOf, Inside, ...PAIR_LINKS.map(([link]) => link)];
  const facts = everyone(world).map((entity) => ({
    entity,
    isShared: world.has(entity, Shared),
    isPair: world.has(entity, Likes),
    debtor: world.has(entity, Owes) && world.get(entity, Owes.source).target,
    needs: binding.filter((link) => world.has(entity, link)).map((link) => world.get(entity, link).target),
  }));
  return ({ seesAll, wishes, owned }) => {
    const allowed = facts.filter(({ entity, isShared, isPair, debtor }) =>
      debtor ? owned.has(debtor) : isPair || (isShared && (wishes.get(entity) ?? seesAll)),
    );
    const seen = new Set(allowed.map(({ entity }) => entity));
    for (let size = -1; size !== seen.size; ) {
      size = seen.size;
      for (const { entity, needs } of allowed) if (!needs.every((other) => seen.has(other))) seen.delete(entity);
    }
    return seen;
  };
}

function describe(world, entities, name, isSent, isOwned, round?) {
  const rows = entities.map((entity) => {
    const held = isOwned(entity) ? { [Owned.name]: {} } : {};
    for (const type of [...VALUED, ...PAIRS]) {
      if (world.has(entity, type) && isSent(entity, type))
        held[type.name] = rowOf(world, entity, type, name, isOwned(entity) ? undefined : round);
    }
    for (const [link, backlink] of ALL_LINKS) {
      const target = world.has(entity, link) ? name(world.get(entity, link).target) : NO_ENTITY;
      const sources = related(world, entity, backlink)
        .map(name)
        .filter((source) => source !== NO_ENTITY);
      if (target !== NO_ENTITY) held[link.name] = target;
      if (sources.length > 0) held[backlink.name] = sources;
    }
    return [name(entity), held];
  });
  return { entities: Object.fromEntries(rows), score: world.hasResource(Score) ? { ...world.resource(Score) } : null };
}

/** What a peer's client should hold, by the server's handles. */
export function viewOf(world, rights) {
  const seen = sightOf(world)(rights);
  const name = (entity) => (seen.has(entity) ? entity : NO_ENTITY);
  const round = (value) => Math.floor(value / STEP + 0.5) * STEP + 0;
  return describe(
    world,
    [...seen],
    name,
    (entity, type) => type !== Secret || rights.owned.has(entity),
    (entity) => rights.owned.has(entity),
    round,
  );
}

/** A client whose observers keep a model of its world. */
export function createClient(options = {}) {
  const world = new World({ capacity: 256, memory: 'plain', ...options });
  const open = () => receiver(world, zoo, { interpolate: [Rough, Aim] });
  let remote = open();
  const added = new Set();
  const inserted = new Map();
  const heard = [];
  const keyOf = (entity, type) => `${entity} ${type.name}`;
  // Only an immutable component's values change by hooks alone.
  const valuesOf = (entity, type) => (type.mutable ? '' : JSON.stringify(world.get(entity, type)));
  for (const type of [...ALL, Mesh]) {
    world.observe(onAdd(type), (_, { entity }) =>
      assert.ok(!added.has(keyOf(entity, type)) && added.add(keyOf(entity, type))),
    );
    world.observe(onRemove(type), (_, { entity }) => assert.ok(added.delete(keyOf(entity, type))));
    world.observe(onInsert(type), (_, { entity }) => {
      assert.ok(!inserted.has(keyOf(entity, type)));
      inserted.set(keyOf(entity, type), valuesOf(entity, type));
    });
    world.observe(onReplace(type), (_, { entity }) => {
      assert.equal(inserted.get(keyOf(entity, type)), valuesOf(entity, type));
      inserted.delete(keyOf(entity, type));
    });
  }
  const filters = [
    [Numbers, Without(Flag)],
    [Without(Children), Aim],
    [Followers, Without(Follows)],
  ].map((terms) => {
    const members = new Set();
    world.observe(onEnter(...terms), (_, { entity }) => assert.ok(!members.has(entity) && members.add(entity)));
    world.observe(onExit(...terms), (_, { entity }) => assert.ok(members.delete(entity)));
    return { terms, members };
  });
  world.observe(Shout, (_, { entity, origin, data }) => {
    if (entity === origin)
      heard.push({ text: data.text, target: remote.remoteOf(origin), loud: data.loud, at: [...data.at] });
  });

  return {
    world,
    remote,
    heard,
    /** Empties the world, and returns a new receiver for it. */
    restart() {
      world.despawnAll();
      remote.close();
      remote = open();
      return remote;
    },
    /** Its replicas, in the form of `viewOf`. */
    view() {
      const name = (entity) => {
        assert.ok(entity === NO_ENTITY || world.isAlive(entity), 'a reference is to a replica, or to nothing');
        return remote.remoteOf(entity);
      };
      return describe(
        world,
        everyone(world).filter((entity) => !world.has(entity, Unsent)),
        name,
        () => true,
        (entity) => world.has(entity, Owned),
      );
    },
    /** Every entity with all that it holds, by its own handles. */
    dump: () => [
      remote.tick,
      describe(
        world,
        everyone(world),
        (entity) => entity,
        () => true,
        (entity) => world.has(entity, Owned),
      ),
      everyone(world).map(remote.remoteOf, remote),
    ],
    checkModel() {
      const rows = everyone(world).flatMap((entity) =>
        componentsOf(world, entity)
          .filter((type) => type !== Unsent)
          .map((type) => [keyOf(entity, type), valuesOf(entity, type)]),
      );
      assert.deepEqual(inserted, new Map(rows));
      assert.deepEqual(added, new Set(inserted.keys()));
      for (const { terms, members } of filters) assert.deepEqual(members, new Set(world.query(...terms)));
    },
  };
}
