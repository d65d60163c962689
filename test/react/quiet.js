// Prints the bytes that a refresh allocates, on the built package, with every kind of hook mounted and nothing changing.
import {
  ChildOf,
  Children,
  component,
  f32,
  f64,
  ref,
  resource,
  sorted,
  str,
  u8,
  vec,
  Without,
  World,
} from 'hookwright';
import { refresh, useComponent, useQuery, useRelated, useResource, WorldProvider } from 'hookwright/react';
import { createElement as h } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { bytesPerOperation } from '../allocation/measure.js';
import { container } from './page.js';

const Unit = component('Unit', { x: f32, y: f64, rank: u8, name: str, mesh: ref(() => ({})), tint: vec(f32, 2) });
const Dead = component('Dead');
const Score = resource('Score', () => ({ points: 3, name: 'moon' }));
const world = new World({ capacity: 1024 });
const squad = world.spawn();
for (let k = 0; k < 500; k++)
  world.spawn(Unit({ x: k / 7, y: -k / 3, tint: [-0.1, 1e30] }), ChildOf({ target: squad }));

let renders = 0;
function Row({ entity }) {
  renders++;
  return useComponent(entity, Unit).name;
}
function List() {
  useQuery(sorted(world.query(Unit), Unit, 'x'));
  useRelated(squad, Children);
  useResource(Score, (score) => score.points);
  useResource(Score, (score) => score.name);
  return useQuery(Unit, Without(Dead)).map((entity) => h(Row, { key: entity, entity }));
}
const root = createRoot(container());
flushSync(() => root.render(h(WorldProvider, { world }, h(List))));

const REFRESHES = 10_000;
const bytes = bytesPerOperation(
  () => {
    for (let k = 0; k < REFRESHES; k++) refresh(world);
  },
  REFRESHES,
  { maxRounds: 30 },
);
flushSync(() => refresh(world));
const quiet = renders;
world.columns(Unit).y[7] = 1;
flushSync(() => refresh(world));
console.log(JSON.stringify({ bytes, quiet, written: renders }));
root.unmount();
