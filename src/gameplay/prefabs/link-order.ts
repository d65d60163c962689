import type { Links } from '../relations/links.js';
import { End } from '../relations/lists.js';

/**
 * Some of the sources of one target, in link order. All walk down its list in step, each until it meets another, so
 * the cost follows the distance between them and not the length of the list.
 */
export function inLinkOrder(links: Links, sources: readonly number[]): readonly number[] {
  if (sources.every((source, i) => i === 0 || links.nextSource(sources[i - 1]) === source)) return sources;
  const members = new Set(sources);
  const successors = new Map<number, number>();
  const walkers = sources.map((from) => ({ from, at: from }));
  while (successors.size < sources.length - 1) {
    let walking = 0;
    for (const walker of walkers) {
      walker.at = links.nextSource(walker.at);
      if (members.has(walker.at)) successors.set(walker.from, walker.at);
      else if (walker.at !== End.Slot) walkers[walking++] = walker;
    }
    walkers.length = walking;
  }
  for (const successor of successors.values()) members.delete(successor);
  const ordered = [...members];
  while (ordered.length < sources.length) ordered.push(successors.get(ordered[ordered.length - 1]) as number);
  return ordered;
}
