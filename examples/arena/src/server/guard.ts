import { type Client, CloseCode, Protocol, Room, type RoomException } from '@colyseus/core';
import { BAD_MESSAGE } from '../shared/messages.js';

/** Colyseus has other kinds of frame, and trusts them: one of seven bytes makes it fill an array of billions. */
const FRAMES: number[] = [Protocol.JOIN_ROOM, Protocol.LEAVE_ROOM, Protocol.ROOM_DATA, Protocol.ROOM_INPUT_RELIABLE];

/** A room in which a client's fault ends only that client, and the room's own only that room. */
export class GuardedRoom extends Room {
  /** A page sends 22. The rest is for those that a stalled connection delivers together. */
  override maxMessagesPerSecond = 250;
  /** Colyseus would give an unknown type as the reason for closing, and a long reason throws. */
  override messages = { _: (client: Client): void => this.eject(client) };

  /** Call it in `onJoin` and `onReconnect`, so that it sees each frame before Colyseus does. */
  protected guard(client: Client): void {
    client.ref.on('message', (frame: Uint8Array) => FRAMES.includes(frame[0]) || this.eject(client));
  }

  private eject(client: Client): void {
    this.kickClient(client.sessionId, BAD_MESSAGE);
    // `kickClient` closes the socket only once Redis has answered.
    client.leave(BAD_MESSAGE);
  }

  override onUncaughtException(error: RoomException, method: string): void {
    console.error(`Room ${this.roomId} failed in ${method}:`, error.cause ?? error);
    // Colyseus refuses the room or the client itself.
    if (['onCreate', 'onAuth', 'onJoin', 'onReconnect'].includes(method)) return;
    if ('client' in error && method === 'onMessage') this.eject(error.client);
    else {
      this.setTimestep();
      this.disconnect(CloseCode.WITH_ERROR);
    }
  }
}
