import type { Client } from '@colyseus/core';
import { schema, t } from '@colyseus/schema';
import { AnyOf, NO_ENTITY } from 'hookwright';
import { type Sender, sender } from 'hookwright/replication';
import { Game, type GameOptions } from '../game/index.js';
import { addPlayer } from '../game/players.js';
import { ACK, BAD_MESSAGE, PACKET, PACKETS_PER_ACK, RECONNECT_SECONDS } from '../shared/messages.js';
import { Backlog, Player, Position, PROTOCOL } from '../shared/protocol.js';
import { TICKS_PER_SECOND } from '../shared/rules.js';
import { fogOfWar, type Reveal } from './fog.js';
import { GuardedRoom } from './guard.js';
import { Command, checkedName, sanitize } from './inputs.js';
import { isReady, type Seat } from './seat.js';

export const MOST_CLIENTS = 8;
/** Past this many waiting inputs, Colyseus drops the oldest. */
export const MOST_BACKLOG = 8;
/** The packets take the place of Colyseus's state. But its clock rides on the patches, so there must be one. */
const Stub = schema({ unused: t.boolean() }, 'Stub');
const TICKS_PER_PATCH = 10;
/** Colyseus copies what it is given to send, so one buffer serves every packet of the process. */
const scratch = new Uint8Array(64 * 1024);

/** One world, one sender, and a seat for each client. */
export class ArenaRoom extends GuardedRoom {
  override maxClients = MOST_CLIENTS;
  override state = new Stub();
  override inputs = this.defineInput(Command, { bufferMaxSize: MOST_BACKLOG, sanitize });

  protected reconnectSeconds = RECONNECT_SECONDS;
  protected game!: Game;
  private sender!: Sender;
  private reveal!: Reveal;

  /** The options are the first client's, overlaid with those given to `define`. Read only the latter. */
  override onCreate(options: GameOptions): void {
    this.game = new Game(options);
    this.sender = sender(this.game.world.query(AnyOf(Player, Position)), PROTOCOL);
    this.reveal = fogOfWar(this.game.world);
    this.onMessage(ACK, ({ userData: seat }) => (seat.unread = Math.max(0, seat.unread - PACKETS_PER_ACK)));
    this.setFixedTimestep(async () => {
      const tick = this.play();
      // Sending costs more than playing, so a room that is behind plays several ticks at once and sends the last.
      await null;
      if (tick === this.game.tick) this.publish();
    }, TICKS_PER_SECOND);
    // Set before the timestep, this would start another timer in place of the patches'.
    this.patchRate = null;
  }

  /** A client is listed before its `onJoin` has ended, so ticks would find it with no seat if that waited for anything. */
  protected get seated(): Client[] {
    return this.clients.filter((client) => client.userData);
  }

  /** One input of each client, however many it has sent: that is the limit on its speed and its rate of fire. */
  protected play(): number {
    for (const { sessionId, userData } of this.seated) {
      const { player, peer }: Seat = userData;
      const inputs = this.inputs.get(sessionId);
      const command = inputs.next();
      const bolt = command ? this.game.play(player, command, command.seen) : NO_ENTITY;
      if (bolt !== NO_ENTITY) peer.claim(bolt, inputs.consumedCount);
      peer.acknowledge(inputs.consumedCount);
      this.game.world.set(player, Backlog, { inputs: inputs.size });
    }
    this.game.step();
    return this.game.tick;
  }

  protected publish(): void {
    this.sender.scan(this.game.tick);
    for (const client of this.seated) {
      const seat: Seat = client.userData;
      // Also for one that is not ready, since what it sees now decides which events wait for it.
      this.reveal(seat.peer, seat.player);
      if (!isReady(client)) continue;
      client.sendBytes(PACKET, seat.peer.write(scratch));
      seat.unread++;
    }
    if (this.game.tick % TICKS_PER_PATCH === 0) this.broadcastPatch();
  }

  override onJoin(client: Client, options: unknown): void {
    this.guard(client);
    const player = addPlayer(this.game.world, checkedName(options), false);
    this.game.world.insert(player, Backlog);
    // With 'none', a mistake in the fog hides too much, and gives nothing away.
    const peer = this.sender.addPeer({ sees: 'none', eventLimit: 32 });
    peer.own(player);
    client.userData = { player, peer, unread: 0 } satisfies Seat;
  }

  override onDrop(client: Client, code?: number): void {
    // It has no seat if `onJoin` threw.
    if (!client.userData || code === BAD_MESSAGE) return;
    this.game.world.set(client.userData.player, Player, { isAway: true });
    // If it is refused or runs out, `onLeave` follows.
    this.allowReconnection(client, this.reconnectSeconds).catch(() => {});
  }

  override onReconnect(client: Client): void {
    this.guard(client);
    const seat: Seat = client.userData;
    // Packets were lost with the old connection, so the next one starts afresh.
    seat.peer.reset();
    seat.unread = 0;
    this.game.world.set(seat.player, Player, { isAway: false });
  }

  override onLeave({ userData: seat }: Client): void {
    seat?.peer.close();
    if (seat) this.game.world.despawn(seat.player);
  }
}
