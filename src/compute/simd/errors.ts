import { EcsError } from '../../core/errors.js';

export function throwFieldType(owner: string, field: string, type: string): never {
  throw new EcsError(
    'KERNEL_FIELD_TYPE',
    `A kernel cannot use ${owner}.${field}, whose type is ${type}. Make it f32, i32 or u32, or use a plain loop.`,
  );
}

export function throwNotInQuery(name: string): never {
  throw new EcsError(
    'KERNEL_NOT_IN_QUERY',
    `A kernel cannot use ${name}, since its query may match entities that lack it. Add ${name} to the query's terms.`,
  );
}

function throwTypeError(message: string): never {
  throw new EcsError('KERNEL_TYPE_MISMATCH', message);
}

export function throwMixedTypes(call: string, wanted: string, given: string): never {
  throwTypeError(`\`${call}\` mixes ${wanted} with ${given}. Convert one with toF32(), toI32() or toU32().`);
}

export function throwNoSuchOperator(call: string, wanted: readonly string[], given: string): never {
  const remedy = wanted[0] === 'condition' ? 'Use a comparison, such as notEqual(0)' : 'Convert it first';
  throwTypeError(`\`${call}\` takes ${wanted.join(' or ')}, but got ${given}. ${remedy}.`);
}

export function throwBadLiteral(call: string, type: string, given: number): never {
  throwTypeError(`\`${call}\` needs ${type} here, and ${given} is not one. Change the number, or use toF32().`);
}

export function throwTooLarge(size: number, limit: number): never {
  throw new EcsError('KERNEL_TOO_LARGE', `This kernel has ${size} values, and the limit is ${limit}. Split it in two.`);
}

function throwMisuse(message: string): never {
  throw new EcsError('KERNEL_MISUSE', message);
}

export function throwOutsideBuild(): never {
  throwMisuse(
    "An expression or row was used outside its own kernel's `build`, which runs once and must not be async. " +
      'Pass values that change through `params`.',
  );
}

export function throwNotANumber(): never {
  throwMisuse('An expression has no value while a kernel is built. Use its methods, such as add(), not `+` or `<`.');
}

export function throwPlainAssignment(owner: string, field: string): never {
  throwMisuse(`A kernel cannot set ${owner}.${field} with \`=\`. Call ${field}.assign(value).`);
}
