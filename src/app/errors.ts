import { EcsError } from '../errors.js';

export function throwSystemCycle(names: readonly string[]): never {
  throw new EcsError(
    'SYSTEM_CYCLE',
    `These systems must each run after the next: ${names.join(', ')}. Remove a \`before\` or an \`after\`.`,
  );
}

export function throwAppBusy(call: string, remedy: string): never {
  throw new EcsError('APP_BUSY', `Cannot call ${call}: the app is already running. ${remedy}.`);
}
