// Prints the bytes of garbage per operation of a timeline, on the built package.
import {
  App,
  bundle,
  ChildOf,
  component,
  draft,
  event,
  FixedUpdate,
  f32,
  inbox,
  resource,
  str,
  system,
  u8,
} from 'hookwright';
import { effect, timeline } from 'hookwright/rollback';
import { bytesPerOperation } from './measure.js';

let calls = 0;
const count = () => void calls++;
const Body = component('Body', { x: f32, life: u8.default(5) });
const Kind = component('Kind', { name: str }, { immutable: true, onInsert: count, onReplace: count });
const Sprite = component('Sprite', { index: u8 }, { onAdd: count, onRemove: count });
const Score = resource('Score', () => ({ points: 0, cells: new Float32Array(4) }));
const Bang = event('Bang', { size: u8 });

const app = new App({ capacity: 2048 });
const { world } = app;
const root = world.spawn();
world.spawnBatch(200, Kind);
const shots = ['a', 'b'].map((name) => bundle(Body, Kind({ name }), Sprite, ChildOf({ target: root })));
let input = 0;
const play = system('play', () => {
  const [bodies, { life }, bang, bangs] = [world.query(Body), world.columns(Body), draft(Bang), inbox(world, Bang)];
  const age = (entity, slot) => --life[slot] === 0 && world.despawn(entity);
  return () => {
    bangs.each(count);
    bodies.each(age);
    world.spawn(shots[input]);
    bang.size = input;
    world.trigger(bang);
    world.resource(Score).points += input;
  };
});
app.addSystems(FixedUpdate, play);

const line = timeline(world, { frames: 4, components: [Body, Kind], local: [Sprite], resources: [Score] });
effect(line, Bang, { play: count, cancel: count });
const step = () => app.step();
let tick = 0;
line.checkpoint(tick);

/** A tick, and then a rollback that finds the last two guessed wrongly. */
function frame() {
  step();
  line.checkpoint(++tick);
  input ^= 1;
  line.replay(Math.max(0, tick - 2), tick, step);
  line.checksum(tick);
  line.confirm(Math.max(0, tick - 2));
}

const FRAMES = 2500;
/** Three steps, three checkpoints, a restore, a checksum and a confirm. */
const CALLS_PER_FRAME = 9;
const run = () => {
  for (let i = 0; i < FRAMES; i++) frame();
};
console.log(
  JSON.stringify({ bytes: bytesPerOperation(run, FRAMES * CALLS_PER_FRAME, { maxRounds: 60 }), calls, tick }),
);
