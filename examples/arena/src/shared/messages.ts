export const ROOM = 'arena';

/** The types of the Colyseus messages. */
export const Message = {
  /** To a client: the bytes of one `peer.write()`. */
  Packet: 'p',
  /** To the server: an `Input`, which holds until the next. */
  Input: 'input',
  /** To the server: another `PACKETS_PER_ACK` packets have been read. */
  Ack: 'ack',
} as const;

export const PACKETS_PER_ACK = 10;
/** How long the seat of a dropped client is kept. */
export const RECONNECT_SECONDS = 20;
/** The code with which the server closes the socket of a client that sent something other than an `Input`. */
export const BAD_INPUT = 4400;

/** What a player wants. It names no entity and no position, so it cannot speak for another or claim a result. */
export interface Input {
  /** A vector of at most length 1. */
  moveX: number;
  moveY: number;
  /** Where to point. With (0, 0) the ship points where it is going. */
  aimX: number;
  aimY: number;
  fire: boolean;
}

export const IDLE: Readonly<Input> = { moveX: 0, moveY: 0, aimX: 0, aimY: 0, fire: false };
