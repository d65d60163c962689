import { type Client, ClientState } from '@colyseus/core';
import type { WebSocketClient } from '@colyseus/ws-transport';
import type { Entity } from 'hookwright';
import type { Peer } from 'hookwright/replication';
import { PACKETS_PER_ACK } from '../shared/messages.js';

/** A second and a half of packets. The system's own buffers would take minutes of them before the socket showed any. */
export const MOST_UNREAD = 3 * PACKETS_PER_ACK;
/** Bounds what a client costs if it acknowledges packets that it has not read. */
export const MOST_BUFFERED_BYTES = 64 * 1024;

/** One person's place in a room. As the client's `userData`, it passes to the new client after a reconnection. */
export interface Seat {
  readonly player: Entity;
  readonly peer: Peer;
  /** Packets sent and not acknowledged. */
  unread: number;
}

/** Back-pressure. A tick that is skipped queues nothing: the next packet brings the client up to date. */
export function isReady(client: Client): boolean {
  // Until a client has confirmed its join, Colyseus would keep its messages in a list of its own.
  if (client.state !== ClientState.JOINED || client.userData.unread >= MOST_UNREAD) return false;
  return (client as WebSocketClient).ref.bufferedAmount < MOST_BUFFERED_BYTES;
}
