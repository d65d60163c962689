/** The wording of figures and targets, shared by every kind of report. */
import { PEERS } from '../harness/libraries.js';
import { type Cell, isMeasured, type Results, type Row, rowsOf, type SuiteResult } from '../harness/results.js';
import type { Target, Unit } from '../harness/suite.js';
import { duration, rounded, size } from '../support/text.js';

const FORMATS: Readonly<Record<Unit, (value: number) => string>> = { ns: duration, bytes: size };

export function valueText(cell: Cell, unit: Unit): string {
  return isMeasured(cell) ? FORMATS[unit](cell.value) : cell.failure;
}

export function ratioText(ratio: number): string {
  return `${rounded(ratio)}×`;
}

/** To a tenth of a byte. */
export function bytesText(bytes: number): string {
  return size(Math.round(bytes * 10) / 10);
}

const NAMES: Readonly<Record<string, string>> = { bevy: 'Bevy', bitecs: 'bitECS', bun: 'Bun', firefox: 'Firefox' };

/** A library or a host, as its makers spell it. */
export function nameOf(name: string): string {
  return NAMES[name] ?? name;
}

export function hostText({ node, host }: Results): string {
  return host?.replace(/^\w+/, nameOf) ?? `Node ${node}`;
}

export function machineText(results: Results): string {
  return `${hostText(results)}, ${results.cpu}, ${results.cores} cores${results.effort === 'quick' ? ', quick run' : ''}`;
}

function rivalsText(rivals: readonly string[]): string {
  const others = PEERS.filter((peer) => !rivals.includes(peer));
  if (others.length === 0) return 'every peer';
  return others.length === 1 ? `every peer but ${others[0]}` : rivals.join(', ');
}

function targetText(target: Target, unit: Unit): string {
  if ('atMost' in target) return `at most ${FORMATS[unit](target.atMost)}`;
  if ('within' in target) return `within ${ratioText(target.within)} of ${target.of}`;
  if ('garbageFree' in target) return 'no garbage';
  if ('of' in target) return `${ratioText(target.times)} ${target.of}`;
  const { times, rivals } = target;
  return `${ratioText(times)} ${rivalsText(rivals)}`;
}

/** A heading, and a line for each target of the suites. */
export function verdictLines(suites: readonly SuiteResult[]): string[][] {
  const lines = suites.flatMap(({ scenarios, verdicts }) => {
    const rows = rowsOf(scenarios);
    return verdicts.map(({ target, status, actual }) => {
      const { unit } = rows.find(({ name }) => name === target.row) as Row;
      const format = 'atMost' in target ? FORMATS[unit] : 'garbageFree' in target ? bytesText : ratioText;
      const verdict = status === 'missed' ? 'MISSED' : status;
      return [target.row, targetText(target, unit), actual === undefined ? '' : format(actual), verdict];
    });
  });
  return [['Row', 'Target', 'Measured', 'Verdict'], ...lines];
}
