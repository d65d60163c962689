import { type App, onAdd, PostUpdate, PreUpdate, type System, system, Time, Update } from 'hookwright';
import { Health, Player, Position, Progress } from '../game/components.js';
import { element, show } from './page.js';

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

  app.addSystems(PreUpdate, startMeter).addSystems(Update, stopMeter).addSystems(PostUpdate, showProgress(app));
}

function showProgress(app: App): System {
  return system('showProgress', (world) => {
    const progress = world.resource(Progress);
    const players = world.query(Player);
    const banner = element('banner');

    return () => {
      const paused = app.timeScale === 0;
      const lives = players.count() === 0 ? 0 : world.get(players.single(), Health).points;
      show('entities', world.entityCount);
      show('score', progress.score);
      show('wave', progress.wave);
      show('lives', '▲'.repeat(lives) || '–');

      banner.hidden = lives > 0 && !paused;
      show('headline', paused ? 'Paused' : 'Game over');
      show('hint', paused ? 'Press P to play on' : 'Press R to play again');
    };
  });
}
