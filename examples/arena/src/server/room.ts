import { type Client, CloseCode, Room } from '@colyseus/core';
import { AnyOf, type App } from 'hookwright';
import { type Sender, sender } from 'hookwright/replication';
import { Controls } from '../game/components.js';
import { createGame, type GameOptions } from '../game/index.js';
import { addPlayer } from '../game/players.js';
import { BAD_INPUT, IDLE, Message, RECONNECT_SECONDS } from '../shared/messages.js';
import { Player, Position, PROTOCOL } from '../shared/protocol.js';
import { fogOfWar, type Reveal } from './fog.js';
import { checkedInput, checkedName } from './inputs.js';
import { Metronome, TICK_MS } from './metronome.js';
import { Seat } from './seat.js';

export const MOST_CLIENTS = 8;

/** One world, one sender, and a seat for each client. It has no Colyseus state: the packets take its place. */
export class ArenaRoom extends Room {
  override maxClients = MOST_CLIENTS;
  /** A page sends up to 22. The rest is for those that a stalled connection delivers together. */
  override maxMessagesPerSecond = 250;

  protected reconnectSeconds = RECONNECT_SECONDS;
  protected game!: App;
  protected ticks = 0;
  protected readonly seats = new Map<string, Seat>();
  private sender!: Sender;
  private reveal!: Reveal;

  /** The options are the first client's, overlaid with those given to `define`. Read only the latter. */
  override onCreate(options: GameOptions): void {
    this.game = createGame(options);
    const { world } = this.game;
    this.sender = sender(world.query(AnyOf(Player, Position)), PROTOCOL);
    this.reveal = fogOfWar(world);
    this.onMessage(Message.Input, (client, message: unknown) => this.onInput(client, message));
    this.onMessage(Message.Ack, (client) => this.seats.get(client.sessionId)?.acknowledge());
    const metronome = new Metronome(performance.now());
    this.setTimestep(() => this.advance(metronome.ticksDue(performance.now())), TICK_MS);
    // There is no state to patch. Set before the timestep, this would start another timer in place of the patches'.
    this.patchRate = null;
  }

  /** Sending costs more than playing, so a room that is behind plays several ticks and sends only the last. */
  protected advance(ticks: number): void {
    if (ticks === 0) return;
    for (let k = 0; k < ticks; k++) this.game.step();
    this.ticks += ticks;
    this.sender.scan(this.ticks);
    for (const seat of this.seats.values()) {
      // Also for one that is not ready, since what it sees now decides which events wait for it.
      this.reveal(seat.peer, seat.player);
      if (seat.isReady) this.deliver(seat);
    }
  }

  protected deliver(seat: Seat): void {
    seat.send();
  }

  private onInput(client: Client, message: unknown): void {
    const seat = this.seats.get(client.sessionId);
    const input = checkedInput(message);
    if (seat && input) this.game.world.set(seat.player, Controls, input);
    else this.kickClient(client.sessionId, BAD_INPUT, 'That was not an input.');
  }

  override onJoin(client: Client, options: unknown): void {
    const player = addPlayer(this.game.world, checkedName(options), false);
    // With 'none', a mistake in the fog hides too much, and gives nothing away.
    const peer = this.sender.addPeer({ sees: 'none', eventLimit: 32 });
    peer.own(player);
    this.seats.set(client.sessionId, new Seat(client, player, peer));
  }

  override onDrop(client: Client, code?: number): void {
    const seat = this.seats.get(client.sessionId);
    if (!seat || code === BAD_INPUT) return;
    seat.client = null;
    this.game.world.set(seat.player, Controls, IDLE);
    this.game.world.set(seat.player, Player, { isAway: true });
    // If it is refused or runs out, `onLeave` follows.
    this.allowReconnection(client, this.reconnectSeconds).catch(() => {});
  }

  override onReconnect(client: Client): void {
    const seat = this.seats.get(client.sessionId) as Seat;
    seat.resume(client);
    this.game.world.set(seat.player, Player, { isAway: false });
  }

  override onLeave(client: Client): void {
    const seat = this.seats.get(client.sessionId);
    if (!seat) return;
    this.seats.delete(client.sessionId);
    seat.peer.close();
    this.game.world.despawn(seat.player);
  }

  /** A fault ends this room. Without this method, Colyseus would shut down the process and all of its rooms. */
  override onUncaughtException(error: Error, method: string): void {
    console.error(`Room ${this.roomId} failed in ${method}:`, error.cause ?? error);
    // Colyseus drops a room that fails to start.
    if (method === 'onCreate') return;
    this.setTimestep();
    this.disconnect(CloseCode.WITH_ERROR);
  }
}
