import type { Entity } from '../../core/api/entity.js';
import { EcsError, show } from '../../core/errors.js';

export function throwUnsettled(call: string, why: string, remedy: string): never {
  throw new EcsError('WORLD_UNSETTLED', `Cannot call ${call} ${why}. ${remedy}.`);
}

export function throwUnlisted(names: readonly string[]): never {
  throw new EcsError(
    'UNLISTED_COMPONENT',
    `Cannot take a checkpoint: entities hold ${names.map(show).join(', ')}. Add each to \`components\` or to \`local\`.`,
  );
}

export function throwNoCheckpoint(call: string, tick: unknown, kept: readonly number[]): never {
  const range = kept.length === 0 ? 'none is kept' : `${kept.length} are kept, from ${kept[0]} to ${kept.at(-1)}`;
  throw new EcsError(
    'NO_CHECKPOINT',
    `Cannot call ${call}: there is no checkpoint of tick ${show(tick)} (${range}). Take one first, or raise \`frames\`.`,
  );
}

export function throwConfirmed(call: string, tick: number, confirmed: number): never {
  throw new EcsError(
    'TICK_CONFIRMED',
    `Cannot call ${call} for tick ${tick}: tick ${confirmed} is confirmed. Confirm a tick only once it cannot change.`,
  );
}

export function throwBusy(call: string): never {
  throw new EcsError(
    'TIMELINE_BUSY',
    `Cannot call ${call} inside a tick, a replay or an effect. Call it between them.`,
  );
}

export function throwClosed(call: string): never {
  throw new EcsError('TIMELINE_CLOSED', `Cannot call ${call} after \`close\`. Open a new one.`);
}

export function throwUnreplayable(name: string): never {
  throw new EcsError(
    'UNREPLAYABLE',
    `The simulation cannot read an Added or Changed query of ${name}, since change ticks do not rewind. Use an inbox or a tag, or read it in Update.`,
  );
}

export function throwMissingCopier(what: string, why: string): never {
  throw new EcsError('MISSING_COPIER', `${what} ${why}. Give it a \`copier\` that turns it into plain data.`);
}

/** For `capture`. */
export function refuseCopy(what: string): (why: string) => never {
  return (why) => throwMissingCopier(what, `cannot be copied: ${why}`);
}

export function throwBadCheckpoint(why: string): never {
  throw new EcsError('BAD_CHECKPOINT', `These bytes are no sound checkpoint: ${why}. Pass the bytes from \`export\`.`);
}

export function throwOtherGame(code: string, what: string, difference: string): never {
  throw new EcsError(code, `${what} is from a game with ${difference}. Both sides must run the same build.`);
}

export function throwBadPacket(why: string): never {
  throw new EcsError('BAD_PACKET', `The packet was refused: ${why}. Pass on the bytes that \`send\` was given, whole.`);
}

export function throwStrayStep(steps: number, tick: number): never {
  throw new EcsError(
    'STRAY_STEP',
    `The app is at tick ${steps} and its match at ${tick}. Only the match may run fixed steps: set \`app.timeScale = 0\`, and leave \`app.step\` and \`restore\` alone.`,
  );
}

/** The details become properties of the error. */
export function desync(message: string, details: { tick: number; entity?: Entity; [more: string]: unknown }): EcsError {
  return Object.assign(new EcsError('DESYNC', message), details);
}
