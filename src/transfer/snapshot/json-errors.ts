import { EcsError, show } from '../../core/errors.js';
import { MAX_DEPTH } from '../../core/plain/copy.js';

/** The path to a member, as JavaScript spells it. A key comes from a file, so an unusual one is quoted and escaped. */
export function pathTo(parent: string, key: string): string {
  if (/^[A-Za-z_$][\w$]{0,79}$/.test(key)) return parent === '' ? key : `${parent}.${key}`;
  return `${parent}[${quoted(key)}]`;
}

/** As `show`, with characters that cannot be seen written out: they are often the cause. */
export function quoted(value: unknown): string {
  const escaped = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;
  return show(value).replace(/(?! )[\p{C}\p{Z}]/gu, escaped);
}

export function throwBadJSON(path: string, problem: string): never {
  throw new EcsError('BAD_JSON', `${path || 'The entity'} ${problem}`);
}

export function throwTooDeep(path: string): never {
  throwBadJSON(path, `has a cycle, or is nested more than ${MAX_DEPTH} deep. Flatten it.`);
}

export function throwWrongValue(path: string, wanted: string, given: unknown, remedy = ''): never {
  throwBadJSON(path, `must be ${wanted}, but got ${quoted(given)}.${remedy && ` ${remedy}`}`);
}

/** A sentence that offers the nearest of `known`, or '' if none is near. */
export function suggestion(given: string, known: Iterable<string>): string {
  const plain = (name: string): string =>
    name
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[\p{C}\p{Z}_-]/gu, '');
  const wanted = plain(given);
  let best: string | null = null;
  let limit = wanted.length < 3 ? 0 : wanted.length < 6 ? 1 : 2;
  for (const name of known) {
    const distance = editDistance(wanted, plain(name), limit);
    if (distance > limit) continue;
    best = name;
    limit = distance - 1;
  }
  return best === null ? '' : `Did you mean ${quoted(best)}?`;
}

/** Insertions, deletions, substitutions and swaps of neighbours. Any result above `limit` stands for all such. */
function editDistance(a: string, b: string, limit: number): number {
  if (Math.abs(a.length - b.length) > limit) return limit + 1;
  let older: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + +(a[i - 1] !== b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) row[j] = Math.min(row[j], older[j - 2] + 1);
    }
    older = above;
    above = row;
  }
  return above[b.length];
}
