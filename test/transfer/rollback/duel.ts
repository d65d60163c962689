// Matches of examples/duel with no page. It uses nothing of Node's.
import { effect } from 'hookwright/rollback';
import { Link } from '../../../examples/duel/src/link.js';
import { advance, Machine } from '../../../examples/duel/src/machine.js';
import { RoundEnded } from '../../../examples/duel/src/parts.js';
import { randomOf } from './network.js';

/** `press(machine)` writes a machine's input for its next tick. Returns the machines, each with all its checksums. */
export function duel(ticks, press, { seed = 1, syncTest = 0, ...conditions } = {}) {
  const link = Object.assign(new Link(randomOf(seed)), conditions);
  const machines = [0, 1].map((player) => Object.assign(new Machine(player, link, syncTest), { all: [], winners: [] }));
  for (const { match, winners } of machines) {
    effect(match.timeline, RoundEnded, { confirmed: true, play: ({ winner }) => winners.push(winner) });
  }
  while (machines.some(({ match }) => match.confirmed < ticks)) {
    for (const machine of machines) press(machine);
    advance(machines, link, 1 / 60);
    for (const { all, checksums, match } of machines) {
      while (all.length < Math.min(ticks, match.confirmed)) all.push(checksums.get(all.length + 1));
    }
  }
  return machines;
}

/** A recording has, per player, each change of input as [tick, x, y, buttons]. */
export function playRecording({ ticks, changes }, conditions) {
  const inputs = changes.map((list) => new Map(list.map(([tick, x, y, buttons]) => [tick, { x, y, buttons }])));
  const machines = duel(
    ticks,
    ({ match, player }) => Object.assign(match.input, inputs[player].get(match.tick)),
    conditions,
  );
  return machines.map(({ all, match, winners }) => ({
    checksums: all,
    rollbacks: match.stats.rollbacks,
    rounds: winners.length,
  }));
}
