import { type App, FixedUpdate, stage, system } from 'hookwright';
import { Play, Screen } from './components.ts';
import { openHistory } from './history.ts';
import { spawnLevel } from './level.ts';
import { beginVisit } from './saves.ts';
import { graze, sail, walk, work } from './systems/index.ts';

/** Whatever makes time pass on the island. It runs in each fixed step, unless the game is paused or over. */
export const Simulate = stage('Simulate');

const found = system('found', (world) => () => {
  spawnLevel(world);
  beginVisit(world);
  world.resource(Play).next = 'running';
});

/** The rules. They know nothing of React, Pixi or Rapier. */
export function rules(app: App): void {
  const inColony = Screen.is('colony');
  const running = Play.is('running');
  const simulate = system('simulate', () => () => app.runStage(Simulate), {
    runIf: (world) => inColony(world) && running(world),
  });
  app
    .addStates(Screen, Play)
    .addSystems(Screen.enter('colony'), found)
    .addSystems(FixedUpdate, simulate)
    .addSystems(Simulate, work, graze, walk, sail);
  openHistory(app.world);

  import.meta.hot?.accept('./systems/index.ts', (edited) => {
    for (const replacement of Object.values(edited ?? {})) app.replaceSystem(replacement);
  });
}
