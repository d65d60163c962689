export const ROOM = 'arena';

/** To a client: the bytes of one `peer.write()`. */
export const PACKET = 'p';
/** To the server: another `PACKETS_PER_ACK` packets have been read. */
export const ACK = 'ack';
export const PACKETS_PER_ACK = 10;
/** How long the seat of a dropped client is kept. */
export const RECONNECT_SECONDS = 20;
/** The code with which the server closes the socket of a client that sent what the game never sends. */
export const BAD_MESSAGE = 4400;
/** The code with which a client gives up on a server that it has not heard for `RECONNECT_SECONDS`. */
export const NO_ANSWER = 4408;
/** The status of a request for a seat while Redis is down. */
export const NO_MATCHMAKER = 503;
