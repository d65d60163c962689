// Seeded programs that read random `Via` queries, and compare each with a naive model. It runs on every host.
import {
  AllowDisabled,
  AnyOf,
  ChildOf,
  clone,
  component,
  connect,
  Disabled,
  disconnect,
  entityToNumber,
  NO_ENTITY,
  onInsert,
  onRemove,
  pair,
  relationship,
  u8,
  Via,
  Without,
  World,
} from 'hookwright';
import { protocol, receiver, sender } from 'hookwright/replication';
import { timeline } from 'hookwright/rollback';
import { load, save } from 'hookwright/snapshot';

const Thing = component('Thing');
const TAGS = [component('A'), component('B', { value: u8 }), component('C')];
const [Follows] = relationship('Follows', 'Followers');
const Likes = pair('Likes');
const WAYS = [ChildOf, Follows, Likes];
const components = [Thing, ...TAGS, Follows, Likes];
const game = protocol({ version: 1, components: [...components, ChildOf, Disabled] });

/** What the model knows of a world: it reads only `has` and `get`. */
function survey(world) {
  const all = [];
  for (let slot = 0; slot < world.capacity; slot++)
    if (world.entityAt(slot) !== NO_ENTITY) all.push(world.entityAt(slot));
  const pairs = all.filter((entity) => world.has(entity, Likes));
  const ends = pairs.map((entity) => [Likes.source, Likes.target].map((end) => world.get(entity, end).target));
  const targetsOf = (entity, way) => {
    if (way === Likes) return ends.filter(([source]) => source === entity).map(([, target]) => target);
    return world.has(entity, way) ? [world.get(entity, way).target] : [];
  };
  return { world, all, targetsOf, things: all.filter((entity) => world.has(entity, Thing)) };
}

/** A random list of terms, with a test of one entity that means the same. */
function randomTerms(random, things, depth) {
  const pick = (list) => list[random(list.length)];
  const tag = () => {
    const term = pick(TAGS);
    return { term, test: ({ world }, entity) => world.has(entity, term) };
  };
  const via = () => {
    const way = pick(WAYS);
    const named = pick(things) ?? NO_ENTITY;
    const inner =
      random(3) === 0
        ? { terms: [named], test: (_, target) => target === named }
        : randomTerms(random, things, depth + 1);
    const test = (scene, entity) => scene.targetsOf(entity, way).some((target) => inner.test(scene, target));
    return { term: Via(way, ...inner.terms), test };
  };
  const simple = () => (random(depth + 2) === 0 && depth < 3 ? via() : tag());
  const parts = Array.from({ length: random(2) + Math.min(depth, random(2)) }, simple);
  if (depth === 0) parts.push(via());
  const joined = parts.map((part) => {
    const kind = random(5);
    if (kind > 1) return part;
    const options = random(2) === 0 ? [part] : [part, simple()];
    const any = (scene, entity) => options.some(({ test }) => test(scene, entity));
    const terms = options.map(({ term }) => term);
    return kind === 0
      ? { term: AnyOf(...terms), test: any }
      : { term: Without(...terms), test: (scene, entity) => !any(scene, entity) };
  });
  const allowed = random(3) === 0;
  return {
    terms: [...joined.map(({ term }) => term), ...(allowed ? [AllowDisabled] : [])],
    test: (scene, entity) =>
      (allowed || !scene.world.has(entity, Disabled)) && joined.every(({ test }) => test(scene, entity)),
  };
}

/** `crowd` is about how many entities live. `atRest` is given each world after each step. */
export function play(seed, { steps, crowd = 60, atRest = () => {} }) {
  let state = seed;
  const random = (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  const pick = (list) => list[random(list.length)];
  const result = { checksum: 0, matches: 0, carries: 0, mismatches: [] };
  const [server, client] = [0, 1].map(() => new World({ capacity: 1024 }));
  // A world cannot have both a timeline and a sender.
  const past = seed % 2 === 0 ? timeline(server, { frames: 2, components }) : null;
  const source = past ? null : sender(server.query(Thing, AllowDisabled), game);
  const [peer, remote] = [source?.addPeer(), receiver(client, game)];
  const readers = new Map([server, client].map((world) => [world, []]));
  let tick = -1;
  let saved = null;

  // A read in the middle of a change must give living entities, and spoil no later read.
  for (const [world, queries] of readers) {
    const glance = () => {
      const query = random(4) === 0 ? pick(queries)?.query : undefined;
      for (const entity of query ?? []) if (!query.has(entity)) result.mismatches.push(`${entity} in a callback`);
      if (query && query.count() !== [...query].length) result.mismatches.push('the count in a callback');
    };
    for (const type of [...TAGS, ...WAYS, Likes.target, Likes.outgoing]) {
      for (const on of seed % 4 < 2 ? [onInsert, onRemove] : []) world.observe(on(type), glance, { restores: true });
    }
  }

  const edits = [
    (a) => server.insert(a, pick(TAGS)),
    (a) => server.insert(a, pick(TAGS)),
    (a) => server.remove(a, pick(TAGS)),
    (a, b) => server.insert(a, pick([ChildOf, Follows])({ target: b })),
    (a, b) => server.insert(a, Follows({ target: b })),
    (a, b) => a !== b && connect(server, a, Likes, b),
    (a, b) => a !== b && connect(server, b, Likes, a),
    (a) => disconnect(server, a, Likes, pick(survey(server).targetsOf(a, Likes)) ?? a),
    (a) => random(2) === 0 && server.remove(a, pick([ChildOf, Follows])),
    (a) => (random(4) === 0 ? server.insert(a, Disabled) : server.remove(a, Disabled)),
    (a) => random(3) === 0 && server.despawn(a),
    (a) => random(8) === 0 && server.entityCount < 200 && clone(server, a),
  ];
  const carries = [
    () => past?.checkpoint(++tick),
    () => tick >= 0 && past?.restore(tick),
    () => {
      saved = save(server, { components });
    },
    () => saved && load(server, saved, { components, replace: true }),
  ];

  function compare(world, step) {
    const scene = survey(world);
    const queries = readers.get(world);
    if (queries.length < 12 || random(3) === 0) {
      const { terms, test } = randomTerms(random, scene.things.slice(0, 8), 0);
      queries[queries.length < 12 ? queries.length : random(12)] = { query: world.query(...terms), test };
    }
    // The later ones are seldom read, and so fall far behind.
    for (const [k, { query, test }] of queries.entries()) {
      if (random(k < 8 ? 2 : 30) !== 0) continue;
      const expected = scene.all.filter((entity) => test(scene, entity));
      const probe = pick(scene.all) ?? NO_ENTITY;
      const hasProbe = query.has(probe);
      const { slots, count } = query.matches();
      const found = Array.from({ length: count }, (_, at) => world.entityAt(slots[at]));
      if (`${found}` !== `${expected}` || hasProbe !== expected.includes(probe)) {
        result.mismatches.push(`seed ${seed}, step ${step}, query ${k}: ${found} for ${expected}`);
      }
      for (const entity of found) result.checksum = (Math.imul(result.checksum, 31) + entityToNumber(entity)) >>> 0;
      result.matches += count;
    }
    atRest(world);
  }

  for (let step = 0; step < steps; step++) {
    const { things } = survey(server);
    for (let k = things.length; k < crowd; k++) things.push(server.spawn(Thing, pick(TAGS)));
    for (let left = random(10) === 0 ? 150 : 1 + random(5); left > 0; left--) {
      // Half of the targets are among the first few, which queries name.
      const [a, b] = [pick(things), pick(random(2) === 0 ? things.slice(0, 8) : things)];
      if (server.isAlive(a) && server.isAlive(b) && server.entityCount < 700) pick(edits)(a, b);
    }
    if (random(2) === 0) server.flush();
    if (random(4) === 0) {
      pick(carries)();
      result.carries++;
    }
    compare(server, step);
    if (source === null || random(2) === 0) continue;
    source.scan(step);
    remote.read(peer.write());
    compare(client, step);
  }
  return result;
}
