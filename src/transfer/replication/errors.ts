import { EcsError, show } from '../../core/errors.js';

export function throwBadPacket(why: string): never {
  throw new EcsError(
    'BAD_PACKET',
    `Cannot read the packet: ${why}. Pass each result of \`peer.write\` whole, as binary data. To recover, call \`peer.reset\`.`,
  );
}

export function throwProtocolMismatch(): never {
  throw new EcsError(
    'PROTOCOL_MISMATCH',
    'Cannot read the packet: it is from another protocol. Give both ends the same options for `protocol`, and the same release of hookwright.',
  );
}

export function throwOutOfSequence(found: number, wanted: number): never {
  const why = wanted < 0 ? 'this receiver has not had a first one' : `the next is number ${wanted}`;
  throw new EcsError(
    'OUT_OF_SEQUENCE',
    `Cannot read packet number ${found}: ${why}. Deliver every packet once and in order, or call \`peer.reset\` on the server.`,
  );
}

export function throwRepeated(tick: number): never {
  throw new EcsError(
    'OUT_OF_SEQUENCE',
    `Cannot read a first packet of tick ${tick}: this receiver is past it. Deliver every packet once, and make a new receiver for a server whose ticks have started again.`,
  );
}

export function throwNoRoom(count: number, spare: number, capacity: number): never {
  throw new EcsError(
    'WORLD_FULL',
    `Cannot read the packet: it brings ${count} entities, and the world has ${spare} free slots of ${capacity}. Pass a larger \`capacity\`.`,
  );
}

export function throwMissingCodec(path: string, what: string, remedy: string): never {
  throw new EcsError(
    'MISSING_CODEC',
    `Cannot replicate ${show(path)}: it is a ref with no codec and ${what}. Give a component's ref a codec, make an event's a \`str\`, or ${remedy}.`,
  );
}

export function throwClosed(call: string, what: string): never {
  throw new EcsError('REPLICATION_CLOSED', `Cannot call ${call}: the ${what} is closed. Make a new one.`);
}

export function throwUnsettled(call: string, during: string = 'a flush'): never {
  throw new EcsError(
    'WORLD_UNSETTLED',
    `Cannot call ${call} in the middle of ${during}. Call it from a system, or between frames.`,
  );
}

/** `what` is a prediction or a playhead. */
export function throwSecond(what: string): never {
  throw new EcsError('BAD_ARGUMENT', `Cannot make a ${what}: this receiver has one. Use that, or close it first.`);
}

export function throwNothingPredicted(): never {
  throw new EcsError(
    'BAD_ARGUMENT',
    'Cannot predict: the protocol has no `predicted`. List there, at both ends, the components that `step` writes.',
  );
}

export function throwInputRepeated(number: number, last: number): never {
  throw new EcsError(
    'BAD_ARGUMENT',
    `Cannot advance to input ${number} after ${last}: the numbers must rise. If they start again, as after a reconnection, call \`reset\` first.`,
  );
}
