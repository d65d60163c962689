// Prints, as JSON, the bytes per call of what an app with states, inboxes and observers of changes runs each frame.
import {
  Added,
  AnyOf,
  App,
  Changed,
  component,
  draft,
  event,
  FixedUpdate,
  f32,
  f64,
  inbox,
  onChange,
  onRemove,
  PostUpdate,
  stage,
  stateMachine,
  str,
  system,
  Timing,
  Update,
  u32,
  vec,
} from 'hookwright';
import { timeline } from 'hookwright/rollback';
import { bytesPerOperation } from './measure.js';

const ROUND = 20_000;
const totals = { hits: 0, removals: 0, changes: 0, news: 0, enters: 0, draws: 0, warnings: 0 };

const Body = component('Body', { mass: f32, id: u32, name: str, at: vec(f64, 2) });
const Health = component('Health', { points: f64 });
const Hit = event('Hit', { amount: f64, kind: str });
const Game = stateMachine('Game', ['day', 'night']);
const Render = stage('Render');

const app = new App({ capacity: 256, onWarning: () => totals.warnings++ });
const { world } = app;
const [game, timing] = [world.resource(Game), world.resource(Timing)];
world.spawnBatch(64, Health);
const crowd = [...world.query(Health)];
world.observe(onChange(Health), () => totals.changes++);
inbox(world, Hit, { limit: 5 });

const fight = system('fight', () => {
  const hit = draft(Hit);
  return () => {
    const entity = crowd[timing.tick & 63];
    hit.amount = 0.25 + timing.tick * 0.5;
    world.trigger(hit, entity);
    world.markChanged(entity, Health);
    game.next = game.current === 'day' ? 'night' : 'day';
  };
});
const read = system(
  'read',
  () => {
    const [hits, removals] = [inbox(world, Hit), inbox(world, onRemove(Body))];
    const news = world.query(AnyOf(Changed(Health), Added(Body)));
    const onHit = (_, data) => data.amount > 0 && totals.hits++;
    const onRemoval = (_, data) => data.mass > 0 && data.at[1] === 0 && totals.removals++;
    return () => {
      hits.each(onHit);
      removals.each(onRemoval);
      totals.news += news.matches().count;
    };
  },
  { runIf: Game.is('day', 'night') },
);
const dawn = system('dawn', () => {
  const body = Object.assign(draft(Body), { mass: 0.5, id: 4e9 });
  return () => {
    totals.enters++;
    world.spawn(body, Game.scoped('day'));
  };
});
app.addSystems(FixedUpdate, fight, read).addSystems(Game.enter('day'), dawn).addSystems(Update, read);
app.addSystems(
  Render,
  system('draw', () => () => totals.draws++),
);
app.addSystems(
  PostUpdate,
  system('render', () => () => app.runStage(Render)),
);

// The host's own clock may allocate, so this one stands in. It gives 60 frames a second.
let frames = 0;
performance.now = () => ((++frames * 50) / 3) | 0;

const calls = {
  'update(seconds)': () => app.update(0.0171),
  'update by the clock': () => app.update(),
  step: () => app.step(),
  runStage: () => app.runStage(FixedUpdate),
};
const bytes = {};
function count(name, call) {
  const run = () => {
    for (let k = 0; k < ROUND; k++) call();
  };
  bytes[name] = bytesPerOperation(run, ROUND, { maxRounds: 40 });
}
for (const [name, call] of Object.entries(calls)) count(name, call);

// The part of a rollback that is the app's: ticks, states, the simulation's inboxes, and one that hears the difference.
const replayed = new App({ capacity: 64 }).addStates(Game);
const [heard, shown] = [inbox(replayed.world, Hit), inbox(replayed.world, onRemove(Health), { restores: true })];
const ignore = () => {};
const last = replayed.world.spawn(Health);
const turn = () => {
  heard.each(ignore);
  replayed.world.trigger(Hit);
  if (replayed.world.has(last, Health)) replayed.world.remove(last, Health);
  else replayed.world.insert(last, Health);
};
replayed.addSystems(
  FixedUpdate,
  system('turn', () => turn),
);
const line = timeline(replayed.world, { frames: 4, components: [Health] });
const step = () => replayed.step();
let tick = 0;
line.checkpoint(tick);
count('a replay', () => {
  step();
  line.checkpoint(++tick);
  line.replay(tick - 1, tick, step);
  shown.each(ignore);
});
console.log(JSON.stringify({ bytes, totals }));
