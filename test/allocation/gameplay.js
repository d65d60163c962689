// Prints, as JSON, the bytes per operation of pairs, indexes and orders, and how much work they did.
import {
  byDepth,
  ChildOf,
  Children,
  component,
  connect,
  disconnect,
  draft,
  eachDescendant,
  eachPair,
  f32,
  f64,
  i8,
  i16,
  indexBy,
  NO_ENTITY,
  pair,
  pairOf,
  reorder,
  sorted,
  str,
  u8,
  u16,
  u32,
  Via,
  Without,
  World,
} from 'hookwright';
import { bytesPerOperation } from './measure.js';

const ROUND = 20_000;
const world = new World({ capacity: 1024 });
const work = new Int32Array(1);
const count = () => {
  work[0]++;
};

const weighed = draft(pair('Weighed', { weight: f32 }));
const Heard = pair('Heard', { note: str, weight: f64 }, { onAdd: count, onReplace: count });
const heard = draft(Heard);
const Quiet = pair('Quiet');
const KEYS = { a: f32, b: f64, c: i8, d: u8, e: i16, f: u16, g: u32 };
const Row = component('Row', KEYS);
const Tag = component('Tag', { big: u32, small: u8, name: str }, { immutable: true });
const tag = draft(Tag);
const NAMES = Array.from({ length: 64 }, (_, k) => `name ${k}`);
const [byBig, bySmall, byName] = ['big', 'small', 'name'].map((field) => indexBy(world, Tag, field));

const crowd = Array.from({ length: 40 }, () => world.spawn(Row, Tag));
const link = draft(ChildOf);
for (let k = 1; k < crowd.length; k++) world.insert(crowd[k], ChildOf({ target: crowd[k >> 2] }));
const chain = [world.spawn()];
while (chain.length < 200) chain.push(world.spawn(ChildOf({ target: chain.at(-1) })));
const rows = world.query(Row);
const orders = Object.keys(KEYS).map((field) => sorted(rows, Row, field, { descending: field > 'c' }));
const { a, b, c, d, e, f, g } = world.columns(Row);
const Alert = component('Alert');
const vias = [
  Via(ChildOf, Via(ChildOf, Alert)),
  Without(Via(Quiet, Alert)),
  Via(ChildOf, crowd[3]),
  Via(Quiet, crowd[3]),
];
const linked = vias.map((via) => world.query(Row, via));

/** Each function does one operation, the `k`th. */
const scenarios = {
  'connect, overwrite, look up and disconnect': (k) => {
    const source = crowd[k % 7];
    const target = crowd[k % 11];
    weighed.weight = k + 0.5;
    heard.weight = k + 0.5;
    connect(world, source, Quiet, target);
    connect(world, source, heard, target);
    connect(world, source, heard, target);
    if (pairOf(world, source, Heard, target) !== NO_ENTITY) eachPair(world, target, Heard.incoming, count);
    disconnect(world, source, Quiet, target);
    disconnect(world, source, Heard, target);
  },
  'queued pairs, and the death of an end': (k) => {
    const end = world.commands.spawn();
    connect(world.commands, end, weighed, crowd[k % 7]);
    connect(world.commands, crowd[k % 7], heard, end);
    connect(world.commands, end, Quiet, end);
    disconnect(world.commands, end, Quiet, end);
    world.commands.despawn(end);
    world.flush();
  },
  'indexes under churn, with keys that come and go': (k) => {
    tag.big = 4_000_000_000 + k;
    tag.small = k % 41 === 0 ? 1 : 0;
    tag.name = NAMES[k & 63];
    world.insert(crowd[k % 40], tag);
    world.despawn(world.spawn(tag));
    if (k % 8 === 0) bySmall.each(0, count);
    if (byName.first(NAMES[k & 63]) !== NO_ENTITY) work[0] += 1 + byBig.count(k);
  },
  'sorted, by each kind of number': (k) => {
    const slot = k % 40;
    a[slot] = b[slot] = Math.sin(k);
    c[slot] = d[slot] = e[slot] = f[slot] = g[slot] = k * -7919;
    if (k % 4 === 0) orders[k % 7].each(count);
    if (k % 16 === 0) work[0] += sorted(rows, Row, 'a').matches().count;
  },
  'byDepth, eachDescendant and reorder': (k) => {
    link.target = crowd[k % 9];
    world.insert(crowd[9 + (k % 31)], link);
    reorder(world, crowd[1], ChildOf, k % 2 ? crowd[2] : NO_ENTITY);
    if (k % 8 === 0) byDepth(rows, ChildOf).each(count);
    eachDescendant(world, crowd[2], Children, count);
  },
  'Via, as targets, links and pairs change': (k) => {
    if (k & 8) world.insert(crowd[k % 5], Alert);
    else world.remove(crowd[k % 5], Alert);
    link.target = crowd[k % 9];
    world.insert(crowd[9 + (k % 31)], link);
    if (k & 16) connect(world, crowd[20 + (k % 3)], Quiet, crowd[k % 5]);
    else disconnect(world, crowd[20 + (k % 3)], Quiet, crowd[k % 5]);
    work[0] += linked[k & 3].matches().count;
    if (k % 7 === 0) linked[k & 3].each(count);
    world.despawn(world.spawn());
    world.flush();
  },
  're-parenting in a deep chain': (k) => {
    link.target = chain[100 + (k % 50)];
    world.insert(chain[150 + (k % 40)], link);
    count();
  },
};

const results = {};
for (const [name, operation] of Object.entries(scenarios)) {
  const run = () => {
    for (let k = 0; k < ROUND; k++) operation(k);
  };
  work[0] = 0;
  results[name] = { bytes: bytesPerOperation(run, ROUND, { maxRounds: 60 }), work: work[0] };
}
console.log(JSON.stringify(results, null, 1));
