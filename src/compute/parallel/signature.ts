import type { Shape } from '../../core/schema/shape.js';
import { typeName } from '../../core/schema/type-name.js';
import { jobMismatch } from './errors.js';
import { type JobDefinition, labelOf } from './job.js';

/** All that two threads must agree on about a job: for each thing that it declares, a description. */
export type Signature = Map<string, string>;

/** Defaults count, because the thread that queues a command fills them in. */
function schemaText({ fields }: Shape): string {
  const texts = fields.map(({ name, type }) => {
    const { initial } = type;
    return `${name}: ${typeName(type)}${[initial].flat().some(Boolean) ? ` = ${initial}` : ''}`;
  });
  return `{ ${texts.join(', ')} }`;
}

export function signatureOf({ accesses, subjects, shape }: JobDefinition): Signature {
  const signature: Signature = new Map([['params', schemaText(shape)]]);
  for (const { key, source, written } of accesses) {
    signature.set(`${written ? 'writes' : 'reads'}.${key}`, labelOf(source));
  }
  for (const subject of subjects) signature.set(labelOf(subject), schemaText(subject));
  return signature;
}

/** `served` is what a worker has, by job name. It may have more jobs than the pool. */
export function requireServed(job: JobDefinition, served: Map<string, Signature>): void {
  const ours = signatureOf(job);
  const theirs = served.get(job.name);
  if (theirs === undefined) throw jobMismatch(job.name, 'the worker does not serve it');
  for (const key of [...ours.keys(), ...theirs.keys()]) {
    const [here = 'absent', there = 'absent'] = [ours.get(key), theirs.get(key)];
    if (here !== there) throw jobMismatch(job.name, `${key} is ${here} on the main thread, but ${there} in the worker`);
  }
}
