// Plays the duel of `rules.ts` to its end.
import { App } from 'hookwright';
import { duel, Hull, isOver, Log, Name, spawnFleets, Turret } from './rules.js';

const app = new App().addPlugins(duel);
const { world } = app;
spawnFleets(world);
while (!isOver(world)) app.update(1 / 60);

const winner = world.query(Hull).single();
console.log(world.resource(Log).join('\n'));
console.log(`${world.get(winner, Name).text} wins with ${world.get(winner, Hull).points} hull points`);
console.log(`${world.query(Turret).count()} turrets are left`);
