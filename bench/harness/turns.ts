/**
 * A shared machine changes speed by half for seconds at a time, so contenders that ran one after the other could not
 * be compared. Their processes are alive together instead, and take turns: only one runs at any moment, and each
 * one's samples are spread over the same stretch of time. This is the contender's side; run.ts hands out the turns.
 */
import { once } from 'node:events';
import type { Measurement } from './suite.js';

export type TurnEnd = 'pause' | Measurement;

/** Lets the other contenders have a turn. Returns at once in a process that was started by hand. */
export async function endTurn(): Promise<void> {
  if (!process.send) return;
  process.send('pause' satisfies TurnEnd);
  await once(process, 'message');
}

/** Hands over the result and ends the process, even if the scenario has left workers running. */
export function finish(measurement: Measurement): void {
  if (process.send) process.send(measurement satisfies TurnEnd, () => process.exit());
  else process.stdout.write(`${JSON.stringify(measurement)}\n`, () => process.exit());
}
