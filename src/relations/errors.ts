import { EcsError } from '../errors.js';

export function throwBacklinkInsert(name: string, link: string): never {
  throw new EcsError('BACKLINK_INSERT', `${name} is kept by the library. Insert ${link} on the other entity instead.`);
}
