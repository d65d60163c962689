import { resource, system, Time } from 'hookwright';
import { Settings } from '../game/components.js';
import { STEPS_PER_SECOND } from '../game/index.js';

/**
 * `seconds` is the game time in this frame. Frames fall between fixed steps, so things are drawn where they were
 * `offset` seconds after the last step, which is zero or less.
 */
export const Frame = resource('Frame', () => ({ seconds: 0, offset: 0 }));

export const timeFrame = system('timeFrame', (world) => {
  const time = world.resource(Time);
  const settings = world.resource(Settings);
  const frame = world.resource(Frame);
  return () => {
    frame.seconds = settings.paused ? 0 : time.delta;
    frame.offset = settings.paused ? 0 : (time.alpha - 1) / STEPS_PER_SECOND;
  };
});
