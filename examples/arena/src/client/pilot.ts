import type { InputHandle } from '@colyseus/sdk';
import { bool, f32 } from 'hookwright';
import { Owned, type Playhead, playhead, predict } from 'hookwright/replication';
import { flight, type Input } from '../shared/flight.js';
import { Backlog, Position } from '../shared/protocol.js';
import { TICK_MS, TICKS_PER_SECOND } from '../shared/rules.js';
import type { Connection } from './connection.js';

const INPUT = { moveX: f32, moveY: f32, aimX: f32, aimY: f32, fire: bool };

/** Plays on a connection: our ship and bolts run ahead of the server, and all else is drawn a little behind it. */
export class Pilot {
  readonly playhead: Playhead;
  readonly prediction;
  /** How far it is from the last input to the next, from 0 to 1. */
  phase = 0;
  /** Those that were seen here. The server decides which count. */
  hits = 0;
  private readonly commands: InputHandle<Input & { seen: number }>;

  constructor(readonly connection: Connection) {
    const { world, receiver, room } = connection;
    const fly = flight(world, {
      own: [Owned],
      spawn: (bolt) => this.prediction.spawn(bolt),
      targets: () => (this.prediction.replaying ? null : receiver.sample(Position, this.playhead.tick)),
      hit: () => this.hits++,
    });
    this.commands = room.input();
    this.playhead = playhead(receiver, { rate: TICKS_PER_SECOND });
    this.prediction = predict(receiver, { input: INPUT, step: (input): void => fly(connection.player, input) });
    // Colyseus numbers the inputs from 1 again.
    room.onReconnect(() => this.prediction.reset());
  }

  /** Call it in each frame. For each tick that has passed, it takes an input, sends it and plays it. */
  update(milliseconds: number, takeInput: () => Input): void {
    const { connection, commands } = this;
    connection.orLeave(() => this.playhead.advance(milliseconds / 1000));
    if (connection.status !== 'playing' || connection.packets === 0) return;
    // The server plays one input a tick, so what piles up there after a stall drains only if we slow down.
    const pace = connection.world.get(connection.player, Backlog).inputs > 1 ? 0.85 : 1;
    for (this.phase += (pace * Math.min(milliseconds, 250)) / TICK_MS; this.phase >= 1; this.phase--) {
      const input = takeInput();
      Object.assign(commands.data, input, { seen: this.playhead.tick });
      const number = commands.send();
      if (number > 0) this.prediction.advance(number, input);
    }
  }
}
