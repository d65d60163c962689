// Prints the bytes that spawning a prefab allocates, by each way of spawning, and how many children were made.
import { bundle, component, f32, onAdd, patch, World, withChildren } from 'hookwright';
import { bytesPerOperation } from './measure.js';

const COUNT = 20_000;
const Health = component('Health', { points: f32 });
const Turret = component('Turret', { angle: f32 });
const gun = bundle(Turret({ angle: 0.5 }), withChildren(Turret));
const ship = patch(bundle(Health, withChildren(gun, Turret)), Health, { points: 2.5 });

const world = new World({ capacity: 4 * COUNT });
const ships = world.query(Health);
const counts = new Int32Array(2);
world.observe(onAdd(Health), () => void counts[0]++);
world.observe(onAdd(Turret), () => void counts[1]++);

const WAYS = {
  spawn() {
    for (let k = 0; k < COUNT; k++) world.spawn(ship);
  },
  'commands.spawn'() {
    for (let k = 0; k < COUNT; k++) world.commands.spawn(ship);
    world.flush();
  },
  spawnBatch: () => world.spawnBatch(COUNT, ship),
};

const bytes = {};
for (const [name, spawn] of Object.entries(WAYS)) {
  const round = () => {
    spawn();
    world.despawnAll(ships);
  };
  bytes[name] = bytesPerOperation(round, COUNT, { maxRounds: 40 });
}
console.log(JSON.stringify({ bytes, ships: counts[0], turrets: counts[1] }));
