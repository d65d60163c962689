import { EcsError } from '../../core/errors.js';

export function throwPairInsert(name: string, pair: string): never {
  throw new EcsError(
    'BAD_ARGUMENT',
    `${name} belongs to pair entities, and cannot be spawned, inserted or required. Use \`connect(world, source, ${pair}, target)\`.`,
  );
}
