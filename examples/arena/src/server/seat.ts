import { type Client, ClientState } from '@colyseus/core';
import type { WebSocketClient } from '@colyseus/ws-transport';
import type { Entity } from 'hookwright';
import type { Peer } from 'hookwright/replication';
import { PACKET, PACKETS_PER_ACK } from '../shared/messages.js';

/** A second and a half of packets. The system's own buffers would take minutes of them before the socket showed any. */
export const MOST_UNREAD = 3 * PACKETS_PER_ACK;
/** Bounds what a client costs if it acknowledges packets that it has not read. */
export const MOST_BUFFERED_BYTES = 64 * 1024;

/** Colyseus copies what it is given to send, so one buffer serves every packet of the process. */
const scratch = new Uint8Array(64 * 1024);

/** One person's place in a room. It outlives a dropped connection. */
export class Seat {
  /** Packets sent and not acknowledged. */
  private unread = 0;

  constructor(
    /** Null while the connection is down. */
    public client: Client | null,
    readonly player: Entity,
    readonly peer: Peer,
  ) {}

  get bufferedBytes(): number {
    return (this.client as WebSocketClient | null)?.ref.bufferedAmount ?? 0;
  }

  /** Back-pressure. A tick that is skipped queues nothing: the next packet brings the client up to date. */
  get isReady(): boolean {
    // Until a client has confirmed its join, Colyseus would keep its messages in a list of its own.
    if (this.client?.state !== ClientState.JOINED) return false;
    return this.unread < MOST_UNREAD && this.bufferedBytes < MOST_BUFFERED_BYTES;
  }

  /** Only if `isReady`: a packet that is written must be delivered. */
  send(): void {
    this.client?.sendBytes(PACKET, this.peer.write(scratch));
    this.unread++;
  }

  acknowledge(): void {
    this.unread = Math.max(0, this.unread - PACKETS_PER_ACK);
  }

  /** Packets were lost with the old connection, so the next one starts afresh. */
  resume(client: Client): void {
    this.client = client;
    this.unread = 0;
    this.peer.reset();
  }
}
