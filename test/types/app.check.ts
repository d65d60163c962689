// The App, states and inboxes. Each line below a marker is a mistake that must not compile.
import {
  Added,
  AnyOf,
  App,
  Changed,
  component,
  event,
  f32,
  type Inbox,
  inbox,
  onChange,
  onDespawn,
  onRemove,
  type Stage,
  type StateMachine,
  type System,
  stage,
  stateMachine,
  system,
  Timing,
  Update,
} from 'hookwright';

const Body = component('Body', { id: f32 });
const Cell = component('Cell', { at: f32 }, { immutable: true });
const Hit = event('Hit', { amount: f32 });
export const Game = stateMachine('Game', ['menu', 'playing']);
export const Render = stage('Render');
export const move = system(
  'move',
  (_, { onDispose }) => {
    onDispose(() => {});
    return () => {};
  },
  { runIf: Game.is('menu', 'playing') },
);
const app = new App();
const { world } = app;

const plan: [Stage, System[]][] = [
  [Update, [move]],
  [Game.enter('menu'), []],
];
for (const [at, systems] of plan) app.addSystems(at, ...systems);
export const names: { name: string }[] = [Update, move];
export const machines: StateMachine[] = [Game];
app
  .addStates(Game, ...machines)
  .removeSystems(move)
  .replaceSystem(move)
  .runStage(Render);
world.resource(Game).next = 'playing';
world.spawn(Body, Game.scoped('menu'));
world.query(AnyOf(Changed(Body), Added(Cell), Game.scope));
world.observe(onChange(Body), (_, { columns, slot }) => columns.id[slot]++);
export const hits: Inbox<typeof Hit.schema> = inbox(world, Hit, { limit: 10 });
hits.each((entity, { amount }, loading) => world.isAlive(entity) && amount > 0 && loading);
inbox(world, onRemove(Cell), { restores: true }).each((_, { at }) => at + 1);
inbox(world, onRemove(Body, Cell)).each((entity) => world.isAlive(entity));

// @ts-expect-error a function is no system
app.addSystems(Update, function walk() {});
// @ts-expect-error the stage comes first
app.addSystems(move);
// @ts-expect-error a stage comes from `stage()`
app.addSystems({ name: 'Render' }, move);
// @ts-expect-error a stage is no system
system('late', () => () => {}, { after: [Update] });
// @ts-expect-error a resource is no state machine
app.addStates(Timing);
// @ts-expect-error there is no such value
Game.enter('over');
// @ts-expect-error nor here
world.resource(Game).next = 'over';
// @ts-expect-error a change is asked for with `next`
world.resource(Game).current = 'playing';
// @ts-expect-error the app counts the ticks
world.resource(Timing).tick = 0;
// @ts-expect-error an entry's data is read only
hits.each((_, data) => data.amount++);
// @ts-expect-error a despawn has no data
inbox(world, onDespawn()).each((_, data) => data.id);
// @ts-expect-error a component is no trigger
inbox(world, Body);
