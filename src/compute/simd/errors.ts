import { EcsError, throwBadArgument } from '../../core/errors.js';

export function throwFieldType(owner: string, field: string, type: string): never {
  const remedy = type.includes('f64') ? 'Make it f32' : 'Keep a number that stands for it in another field';
  throw new EcsError(
    'KERNEL_FIELD_TYPE',
    `A kernel cannot use ${owner}.${field}, whose type is ${type}. ${remedy}, or use a plain loop.`,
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

const naming = (fields: readonly string[]): string => (fields.length > 0 ? ` (${fields.join(', and ')})` : '');

export function throwMixedTypes(call: string, wanted: string, given: string, fields: readonly string[]): never {
  const remedy = [wanted, given].includes('entity')
    ? 'An entity comes from row.entity, an entityRef field, a link or argMin, and is no number'
    : 'Convert one with toF32(), toI32() or toU32()';
  throwTypeError(`\`${call}\` mixes ${wanted} with ${given}${naming(fields)}. ${remedy}.`);
}

export function throwNoSuchOperator(
  call: string,
  wanted: readonly string[],
  given: string,
  fields: readonly string[] = [],
): never {
  const remedy = wanted[0] === 'condition' ? 'Use a comparison, such as notEqual(0)' : 'Convert it first';
  throwTypeError(`\`${call}\` takes ${wanted.join(' or ')}, but got ${given}${naming(fields)}. ${remedy}.`);
}

export function throwBadLiteral(call: string, type: string, given: number): never {
  const remedy = type === 'entity' ? 'Pass an entity, or NO_ENTITY' : 'Change the number, or use toF32()';
  throwTypeError(`\`${call}\` needs ${type} here, and ${given} is not one. ${remedy}.`);
}

export function throwBadOperand(call: string, given: unknown): never {
  const hint =
    given === undefined
      ? ' (check the name of the field, and the index into a vec or an offset)'
      : typeof given === 'object' && !Array.isArray(given)
        ? ' (a total becomes one when `near` or `related` returns it)'
        : '';
  throwBadArgument(`The operand of \`${call}\``, `an expression or a number${hint}`, given);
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

export function throwPlainAssignment(field: string): never {
  throwMisuse(`A kernel cannot set ${field} with \`=\`. Call assign(value) on a field of its row.`);
}

export function throwUnusedCondition(origin: string): never {
  throwMisuse(
    `The condition from ${origin} is never used. JavaScript's \`if\`, \`&&\`, \`!\` and \`?:\` cannot test it: ` +
      'use row.when(), and(), not() or select(). Or take it out.',
  );
}

export function throwUnusedTotal(method: string): never {
  throwMisuse(
    `A total from \`${method}\` is never used. Return it from the function of a \`near\` or \`related\`, ` +
      'or from `build` in a flat object such as { hp: sum(hp) }. Or take it out.',
  );
}

export function throwNotATotal(what: string): never {
  throwMisuse(`${what} is an expression, where a total is wanted. Put it in sum(), min(), max(), argMin() or count().`);
}

export function throwLostSwap(field: string): never {
  throwMisuse(
    `${field} has been assigned to since it was kept, and a kept field is that field. Keep its copy() to swap.`,
  );
}

export function throwOthersField(field: string): never {
  throwMisuse(
    `A kernel writes only its own row, and ${field} is not in it. ` +
      'Run a kernel on the other entity, and have it read this one with via, near or related.',
  );
}

export function throwInsideVisit(call: string): never {
  throwMisuse(
    `Cannot call \`${call}\` in the function of a \`near\` or \`related\`, which only returns totals. ` +
      'Give a total its own condition, and call this outside.',
  );
}

export function throwOutsideVisit(call: string): never {
  throwMisuse(
    `\`${call}\` was given a value of one of the entities that a \`near\` or \`related\` visits, outside its function. ` +
      'Return a total of it from there.',
  );
}

export function throwNeedsParent(): never {
  throwMisuse(
    "`near`, `related` and other uses of `via` are read before the run, so they cannot depend on a parent's new values. " +
      'Move them to a second kernel.',
  );
}

export function throwPackedTwice(): never {
  throwMisuse(
    'A kernel that packs an array can do nothing else with it. Pack all values in one call, or use two arrays.',
  );
}

export function throwPacksDiffer(): never {
  throwMisuse("All of a kernel's `pack` calls take the same rows. Put them in one `when`, or use two kernels.");
}

export function throwArrayFull(rows: number, stride: number, length: number): never {
  throw new EcsError(
    'KERNEL_ARRAY_FULL',
    `Cannot pack ${rows} rows of ${stride} into an array of ${length}. Nothing was written. Make the kernelArray longer.`,
  );
}
