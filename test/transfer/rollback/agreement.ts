import assert from 'node:assert/strict';
import { audit } from 'hookwright/debug';
import { timeline } from 'hookwright/rollback';
import { inputsAt, newGame, Pads, Score, Ship, Shot } from './network.js';

/** Asserts that the machines agree on every confirmed tick, with each other and with a run that has no network. */
export function assertAgreement(machines, least, everyone = machines) {
  const last = Math.min(...machines.map(({ match }) => match.confirmed));
  assert.ok(last >= least, `only ${last} ticks are confirmed`);
  const app = newGame(everyone.length);
  const line = timeline(app.world, { frames: 1, components: [Ship, Shot], resources: [Score] });
  const pads = app.world.resource(Pads);
  const lastTicks = new Map(machines[0].left);
  for (let tick = 1; tick <= last; tick++) {
    inputsAt(everyone, tick).forEach(({ fire, turn }, player) => {
      const isThere = !(tick > lastTicks.get(player));
      pads.fire[player] = isThere ? fire : 0;
      pads.turn[player] = isThere ? turn : 0;
    });
    app.step();
    line.checkpoint(tick);
    for (const { checksums } of machines) assert.equal(checksums[tick], line.checksum(tick), `tick ${tick}`);
  }
  for (const { app } of machines) audit(app.world);
}
