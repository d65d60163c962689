import { type App, onAdd, PostUpdate, PreUpdate, system, Time, Update } from 'hookwright';
import { Position, Progress } from '../game/components.js';
import { livesReader } from '../game/player.js';
import { show } from './page.js';

const METER_SECONDS = 1;

/** Shows the score, and what the simulation costs. */
export function display(app: App): void {
  const meter = { started: 0, milliseconds: 0, seconds: 0, spawns: 0 };
  app.world.observe(onAdd(Position), (_, { loading }) => {
    if (!loading) meter.spawns++;
  });

  // The fixed steps of a frame, with all the commands and hooks that they cause, run between these two systems.
  const startMeter = system('startMeter', () => () => {
    meter.started = performance.now();
  });
  const stopMeter = system('stopMeter', (world) => () => {
    const { delta, step } = world.resource(Time);
    if (delta === 0) return;
    meter.milliseconds += performance.now() - meter.started;
    meter.seconds += delta;
    if (meter.seconds < METER_SECONDS) return;
    show('spawns', meter.spawns / meter.seconds);
    show('simulation', `${(meter.milliseconds / (meter.seconds / step)).toFixed(2)} ms`);
    meter.milliseconds = meter.seconds = meter.spawns = 0;
  });

  app.addSystems(PreUpdate, startMeter).addSystems(Update, stopMeter).addSystems(PostUpdate, showProgress);
}

const showProgress = system('showProgress', (world) => {
  const progress = world.resource(Progress);
  const lives = livesReader(world);
  return () => {
    show('entities', world.entityCount);
    show('score', progress.score);
    show('wave', progress.wave);
    show('lives', '▲'.repeat(lives()) || '–');
  };
});
