export type { Interpolated } from './interpolate/blend.js';
export { type History, history } from './interpolate/history.js';
export { type Playhead, playhead } from './interpolate/playhead.js';
export { type Prediction, type PredictOptions, predict } from './predict/prediction.js';
export { Owned, type Protocol, type ProtocolOptions, protocol } from './protocol.js';
export { type Receiver, receiver } from './receive/receiver.js';
export type { Peer, PeerOptions } from './send/peer.js';
export { type Sender, sender } from './send/sender.js';
