import { App, type World } from 'hookwright';
import { type Netplay, netplay } from 'hookwright/rollback';
import type { Link } from './link.js';
import { Body, Fighter, Match, Pads, Pickup, Shot, Trail } from './parts.js';
import { rules } from './rules.js';

/** What would run on one player's computer. It shares nothing with the other but the link's bytes. */
export class Machine {
  readonly world: World;
  readonly match: Netplay<{ x: Int8Array; y: Int8Array; buttons: Uint8Array }>;
  /** Of the last few seconds' confirmed ticks. */
  readonly checksums = new Map<number, number>();

  constructor(
    readonly player: number,
    link: Link,
    syncTest = 0,
  ) {
    const app = new App({ capacity: 256 }).addPlugins(rules);
    this.world = app.world;
    this.match = netplay(app, {
      players: 2,
      player,
      inputs: Pads,
      frames: 24,
      delay: 2,
      syncTest,
      // Both machines are on this page, so neither can leave, however bad the link is.
      timeout: Number.POSITIVE_INFINITY,
      components: [Body, Fighter, Shot, Pickup],
      local: [Trail],
      resources: [Match],
      send: (to, packet) => link.send(to, packet),
      onConfirm: (tick, checksum) => {
        this.checksums.set(tick, checksum);
        this.checksums.delete(tick - 300);
      },
    });
  }
}

/** One frame of the link and of both machines. */
export function advance(machines: readonly Machine[], link: Link, seconds: number): void {
  link.deliver(seconds, (to, packet) => machines[to].match.receive(1 - to, packet));
  for (const { match } of machines) match.update(seconds);
}
