import { useEffect, useState } from 'react';
import { Tally } from '../battle/components.ts';
import { DT } from '../battle/rules.ts';
import { Battlefield } from './Battlefield.tsx';
import { Plot } from './Plot.tsx';
import { type Mode, type Show, startShow } from './show.ts';

const SIZES = [1000, 5000, 25_000, 100_000];
const MODES: Record<Mode, string> = { loops: 'Plain loops', kernels: 'Kernels', threads: 'On threads' };
const FRAMES_IN_A_MEDIAN = 30;
const asked = Number(new URLSearchParams(location.search).get('tanks'));
const hasWebGL = document.createElement('canvas').getContext('webgl2') !== null;

const grouped = (count: number): string => count.toLocaleString('en');

/** Undefined from the render in which `size` changes, so that no frame runs on a battle whose threads have ended. */
function useShow(size: number): Show | Error | undefined {
  const [ready, setReady] = useState<{ size: number; show: Show | Error }>();
  useEffect(() => {
    let isWanted = true;
    const started = startShow(size).catch((error: Error) => error);
    started.then((show) => isWanted && setReady({ size, show }));
    return () => {
      isWanted = false;
      setReady(undefined);
      started.then((show) => (show instanceof Error ? undefined : show.pool.close()));
    };
  }, [size]);
  return ready?.size === size ? ready.show : undefined;
}

export function Page() {
  const [size, setSize] = useState(SIZES.includes(asked) ? asked : 25_000);
  const [mode, setMode] = useState<Mode>('kernels');
  const [isPaused, setPaused] = useState(false);
  const [failure, setFailure] = useState<Error>();
  const [medians, setMedians] = useState<Partial<Record<Mode, number[]>>>({});
  const [tally, setTally] = useState('');
  const started = useShow(size);
  const show = started instanceof Error ? undefined : started;
  const error = started instanceof Error ? started : failure;

  useEffect(() => {
    if (!show || isPaused) return;
    const first = show.frame;
    let due = 0;
    // At most one step in a frame, so that a slow device runs the battle slowly, and can still be told to stop.
    let request = requestAnimationFrame(function frame(now) {
      if (now > due - 3) {
        due = Math.max(due + 1000 * DT, now);
        try {
          show.step(mode);
        } catch (thrown) {
          return setFailure(thrown as Error);
        }
      }
      request = requestAnimationFrame(frame);
    });
    const timer = setInterval(() => {
      const { red, blue, fired, landed } = show.world.resource(Tally);
      setTally(`${grouped(red)} red, ${grouped(blue)} blue, ${grouped(fired - landed)} shots in the air`);
      // The first frames in a mode compile it.
      const frames = Math.min(FRAMES_IN_A_MEDIAN, show.frame - first - 3);
      if (frames > 0) setMedians((before) => ({ ...before, [mode]: show.medians(frames) }));
    }, 250);
    return () => {
      cancelAnimationFrame(request);
      clearInterval(timer);
    };
  }, [show, mode, isPaused]);

  function resize(tanks: number): void {
    setSize(tanks);
    setMedians({});
    setFailure(undefined);
  }

  const hasThreads = !show || show.pool.workers > 0;
  return (
    <>
      <main>
        {show && hasWebGL && <Battlefield show={show} />}
        {error && <p role="alert">The battle has stopped: {error.message}</p>}
        {!error && !show && <p role="status">Deploying…</p>}
        {!error && show && !hasWebGL && (
          <p role="status">This browser has no WebGL, so the battle is not drawn. It still runs, and is timed.</p>
        )}
      </main>
      <aside>
        <header>
          <h1>Army</h1>
          <select aria-label="Tanks" value={size} onChange={(event) => resize(Number(event.target.value))}>
            {SIZES.map((each) => (
              <option key={each} value={each}>
                {grouped(each)} tanks
              </option>
            ))}
          </select>
          <button type="button" onClick={() => setPaused(!isPaused)}>
            {isPaused ? 'Resume' : 'Pause'}
          </button>
        </header>
        <div className="modes">
          {(Object.keys(MODES) as Mode[]).map((each) => (
            <button
              key={each}
              type="button"
              aria-pressed={each === mode}
              disabled={each === 'threads' && !hasThreads}
              onClick={() => setMode(each)}
            >
              {MODES[each]}
              <output>{medians[each]?.reduce((a, b) => a + b).toPrecision(3) ?? '–'} ms</output>
            </button>
          ))}
        </div>
        {!hasThreads && (
          <p className="note">
            No threads here:{' '}
            {show.pool.fallback ? 'this page cannot share memory with them' : 'the device has one core'}.
          </p>
        )}
        {show && <Plot show={show} medians={medians[mode]} />}
        <p className="tally">{tally}</p>
      </aside>
    </>
  );
}
