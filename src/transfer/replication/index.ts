export { type Protocol, type ProtocolOptions, protocol } from './protocol.js';
export { type Receiver, receiver } from './receive/receiver.js';
export type { Peer, PeerOptions } from './send/peer.js';
export { type Sender, sender } from './send/sender.js';
