import { EcsError } from '../core/errors.js';

export function throwNoProvider(hook: string): never {
  throw new EcsError('NO_PROVIDER', `${hook} has no world. Put <WorldProvider world={world}> above its component.`);
}

export function throwUnsteadySelector(resource: string): never {
  throw new EcsError(
    'BAD_ARGUMENT',
    `The selector of useResource(${resource}) gave two results for one value. It must not make an object or an array: ` +
      'call useResource once for each thing that you need.',
  );
}
