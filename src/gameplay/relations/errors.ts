import { EcsError } from '../../core/errors.js';

export function throwBacklinkInsert(name: string, remedy: string): never {
  throw new EcsError('BACKLINK_INSERT', `${name} is kept by the library. ${remedy} instead.`);
}
