import { aligned, duration, rounded, size } from '../support/text.js';
import type { Load } from './options.js';
import type { Outcome } from './run.js';

function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? one : many}`;
}

export function loadText({ entities, churn, seconds, hooks, observers, deferred, literals, seed }: Load): string {
  return [
    counted(entities, 'entity', 'entities'),
    `${churn.toLocaleString('en-US')} replaced per frame`,
    counted(hooks, 'hooked component'),
    counted(observers, 'observer pair'),
    deferred ? 'deferred' : 'direct',
    literals ? 'object literals' : 'drafts',
    `seed ${seed}`,
    `${seconds} s`,
  ].join(', ');
}

export function outcomesText(outcomes: readonly Outcome[], load: Load): string {
  const line = (label: string, cell: (outcome: Outcome) => string): string[] => [label, ...outcomes.map(cell)];
  const table = aligned([
    line('', ({ library }) => library),
    line('operations per second', ({ operationsPerSecond }) => rounded(operationsPerSecond)),
    line('frames', ({ frames }) => frames.toLocaleString('en-US')),
    line('frame time, p50', ({ frameMs }) => duration(frameMs.p50 * 1e6)),
    line('frame time, p99', ({ frameMs }) => duration(frameMs.p99 * 1e6)),
    line('frame time, max', ({ frameMs }) => duration(frameMs.max * 1e6)),
    line('GCs', ({ gc }) => (!gc ? '' : gc.count === 0 ? '0' : `${gc.count}, in ${duration(gc.pauseMs * 1e6)}`)),
    line('heap per operation', ({ memory }) => (memory ? `${memory.heapBytesPerOperation.toFixed(2)} B` : '')),
    line('resident memory added', ({ memory }) => (memory ? size(memory.residentGrowthBytes) : '')),
    line('ledger', ({ mismatches }) => (mismatches.length > 0 ? 'MISMATCH' : load.hooks > 0 ? 'exact' : 'not kept')),
  ]);
  const [ours, ...rivals] = outcomes;
  const ratios = rivals.map(
    ({ library, operationsPerSecond }) =>
      `${rounded(ours.operationsPerSecond / operationsPerSecond)}× the speed of ${library}`,
  );
  return rivals.length === 0 ? table : `${table}\n\n${ours.library} ran at ${ratios.join(', and ')}.`;
}
