import assert from 'node:assert/strict';
import { App, Time, Timing } from 'hookwright';
import { test } from 'uvu';
import { seededRandom } from '../../support/worlds.js';
import { onDisplay } from './scene.js';

const FRAMES = 6000;

/** Runs an app on a display whose clock is up to a millisecond off, either way, at each frame. */
function play({ hz, fixedHz = 60, timeScale = 1, seed = 1, stallEvery = 0, wanders = false, whole = false }) {
  const random = seededRandom(seed);
  const app = Object.assign(new App({ capacity: 8, memory: 'plain', fixedHz }), { timeScale });
  const [time, timing] = [app.world.resource(Time), app.world.resource(Timing)];
  const counts = [];
  let drift = 0;
  onDisplay((frameAt) => {
    const stop = app.run();
    let [ideal, start] = [5000, 0];
    for (let frame = 0; frame <= FRAMES; frame++) {
      const jitter = random(2001) / 1000 - 1;
      const stalls = stallEvery > 0 && frame % stallEvery === stallEvery - 1;
      ideal += 1000 / hz + (stalls ? random(150_000) / 1000 : 0) + (wanders ? jitter : 0);
      const exact = wanders ? ideal : ideal + jitter;
      const now = whole ? Math.floor(exact) : exact;
      const { tick } = timing;
      frameAt(now);
      if (frame === 0) start = now;
      else if (!stalls) counts.push(timing.tick - tick);
      const seconds = ((now - start) / 1000) * timeScale;
      assert.ok(Math.abs(time.elapsed - seconds) < 1e-6 && time.alpha >= 0 && time.alpha < 1);
      drift = Math.max(drift, Math.abs(seconds * fixedHz - timing.tick - time.alpha));
    }
    stop();
  });
  return { drift, most: Math.max(...counts), uneven: (steps) => counts.filter((count) => count !== steps).length };
}

for (const [name, options, steps, most] of [
  ['at 60 Hz', { hz: 60 }, 1, 0],
  ['at 60 Hz, with a clock of whole milliseconds', { hz: 60, whole: true }, 1, 2],
  ['at 59.94 Hz, but for the six steps that it is short', { hz: 59.94 }, 1, 6],
  ['at 60.05 Hz, but for the five steps that it is over', { hz: 60.05 }, 1, 5],
  ['between stalls', { hz: 60, stallEvery: 100 }, 1, FRAMES / 200],
  ['when the errors add up', { hz: 60, wanders: true }, 1, FRAMES / 100],
  ['at twice the speed', { hz: 60, timeScale: 2 }, 2, 0],
  ['at half the speed on a display of 30 Hz', { hz: 30, timeScale: 0.5 }, 1, 0],
  ['with steps at 120 Hz', { hz: 60, fixedHz: 120 }, 2, 0],
  ['with steps and display at 144 Hz', { hz: 144, fixedHz: 144 }, 1, 0],
]) {
  test(`every frame has ${steps} fixed steps under jitter ${name}`, () => {
    for (const seed of [1, 2, 3]) {
      const { uneven, drift } = play({ ...options, seed });
      assert.ok(uneven(steps) <= most, `${uneven(steps)} of ${FRAMES}`);
      assert.ok(drift <= 0.5, `${drift} steps`);
    }
  });
}

test('on a faster display, steps and alpha add up to the time exactly, and no frame has two', () => {
  for (const hz of [100, 120, 144, 240]) {
    const { drift, most } = play({ hz });
    assert.ok(drift < 1e-6, `${drift} steps at ${hz} Hz`);
    assert.equal(most, 1);
  }
});

test("a frame goes by the display's time, however late its callback runs", () => {
  const random = seededRandom(1);
  const app = new App({ capacity: 8 });
  onDisplay((frameAt) => {
    const stop = app.run();
    for (let frame = 0; frame < 600; frame++) {
      frameAt((frame * 1000) / 60, random(12));
      assert.equal(app.world.resource(Timing).tick, frame);
    }
    stop();
  });
});

test('a step that the clock has put off does not run in a pause', () => {
  const app = new App({ capacity: 8 });
  const timing = app.world.resource(Timing);
  onDisplay((frameAt) => {
    const stop = app.run();
    for (const now of [0, 13, 26, 30, 31.5, 50.5]) frameAt(now);
    assert.equal(timing.tick, 2);
    app.timeScale = 0;
    frameAt(67);
    assert.deepEqual([timing.tick, Math.round(timing.realDelta * 1e4)], [2, 165]);
    stop();
  });
});

test('update(seconds) takes no step early or late', () => {
  const app = new App({ capacity: 8 });
  const ticks = [0.0166, 0.0001, 0.0166, 0.0168].map((seconds) => {
    app.update(seconds);
    return app.world.resource(Timing).tick;
  });
  assert.deepEqual(ticks, [0, 1, 1, 3]);
});

test.run();
