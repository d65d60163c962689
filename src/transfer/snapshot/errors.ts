import type { Entity } from '../../core/api/entity.js';
import { EcsError, show } from '../../core/errors.js';

// Names may come from a file, so they go through `show`, which quotes and shortens them.

const MAX_NAMED = 10;

function listed(items: readonly string[], separator: string): string {
  const more = items.length > MAX_NAMED ? `${separator}(and ${items.length - MAX_NAMED} more)` : '';
  return items.slice(0, MAX_NAMED).join(separator) + more;
}

export function throwNotASnapshot(why: string): never {
  throw new EcsError('NOT_A_SNAPSHOT', `Cannot load: ${why}. Pass the bytes from \`save\`, stored as binary data.`);
}

export function throwDamaged(why: string): never {
  throw new EcsError('SNAPSHOT_DAMAGED', `Cannot load: the snapshot is damaged (${why}). Load another copy.`);
}

export function throwTooNew(what: string, found: number, known: number, remedy: string): never {
  throw new EcsError(
    'SNAPSHOT_TOO_NEW',
    `Cannot load: the snapshot has ${what} ${found}, and the latest known here is ${known}. ${remedy}.`,
  );
}

export function throwNoRoom(count: number, room: number, capacity: number, replace: boolean): never {
  const remedy = replace ? '' : ', or `replace: true` to despawn the present ones';
  throw new EcsError(
    'WORLD_FULL',
    `Cannot load ${count} entities: the world has room for ${room} in its ${capacity} slots. Pass a larger \`capacity\`${remedy}.`,
  );
}

/** Each problem is a sentence or two, with its remedy. */
export function throwMismatch(problems: readonly string[]): never {
  throw new EcsError('SNAPSHOT_MISMATCH', `The snapshot does not fit this game. ${listed(problems, ' ')}`);
}

export function throwUnlisted(names: readonly string[]): never {
  throw new EcsError(
    'UNLISTED_COMPONENT',
    `Cannot save: entities hold ${listed(names.map(show), ', ')}. Add each to \`components\`, or to \`drop\` to leave it out.`,
  );
}

export function throwMissingCodec(path: string, has: string, remedy: string): never {
  throw new EcsError(
    'MISSING_CODEC',
    `Cannot save ${show(path)}: it is a ref with no codec and ${has}. Add a codec to \`codecs\`, ${remedy}.`,
  );
}

export function throwDuplicateName(what: string, name: string): never {
  throw new EcsError(
    'DUPLICATE_NAME',
    `Two ${what} are named ${show(name)}, and saved data knows them by name. Rename one or, after a hot reload, start a new world.`,
  );
}

export function throwUnsettled(why: string, remedy: string): never {
  throw new EcsError('WORLD_UNSETTLED', `Cannot save ${why}. ${remedy}.`);
}

export function throwRootLeftOut(root: Entity, isTransient: boolean): never {
  const why = isTransient
    ? 'is Transient, or goes with an entity that is'
    : 'is a pair that is not saved, or goes with one';
  const remedy = isTransient ? 'Leave it out of `roots`' : "Save the pair's two ends, or leave it out of `roots`";
  throw new EcsError('BAD_ARGUMENT', `Cannot save entity ${root} as a root: it ${why}. ${remedy}.`, root);
}

export function throwTooLarge(bytes: number, limit: number): never {
  throw new EcsError(
    'SNAPSHOT_TOO_LARGE',
    `Cannot save ${bytes} bytes: a snapshot holds at most ${limit}. Save parts of the world with \`roots\`.`,
  );
}
