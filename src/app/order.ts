import { throwBadArgument } from '../errors.js';
import { throwSystemCycle } from './errors.js';
import { Precedence, Vertex } from './precedence.js';
import type { Runner } from './runner.js';
import type { SystemDefinition } from './system.js';

type Side = 'earlier' | 'later';

interface Member extends Vertex<Runner> {
  /** The systems in its `before` and `after`. */
  readonly named: readonly Runner[];
}

/** The systems of one stage, and which must run before which. */
export class SystemOrder {
  /** In the order added. */
  readonly members = new Map<Runner, Member>();
  private readonly precedence = new Precedence<Runner>();
  /** For each system that is named in a `before` or an `after`, here or not: the members that named it. */
  private readonly mentions = new Map<Runner, Record<Side, Set<Vertex<Runner>>>>();

  constructor(
    private readonly stage: string,
    private readonly runnerOf: (system: SystemDefinition) => Runner,
  ) {}

  /** Adds all of them, or throws and adds none. */
  add(runners: readonly Runner[]): void {
    let added = 0;
    try {
      for (const runner of runners) {
        if (this.members.has(runner)) throwBadArgument('Each system', `added to ${this.stage} only once`, runner.name);
        const vertex = this.vertexOf(runner);
        added++;
        // Sorting finds the cycle again, and names it.
        if (!this.precedence.add(vertex)) this.sorted();
      }
    } catch (error) {
      for (const runner of runners.slice(0, added)) this.remove(runner);
      throw error;
    }
  }

  remove(runner: Runner): void {
    const vertex = this.members.get(runner);
    if (vertex === undefined) return;
    this.members.delete(runner);
    this.precedence.remove(vertex);
    for (const other of vertex.named) {
      const mentions = this.mentions.get(other);
      mentions?.earlier.delete(vertex);
      mentions?.later.delete(vertex);
      if (mentions?.earlier.size === 0 && mentions.later.size === 0) this.mentions.delete(other);
    }
  }

  /** The order added, except that each system is preceded by those that it must follow. */
  sorted(): Runner[] {
    const ranks = new Map<Vertex<Runner>, number>([...this.members.values()].map((vertex, rank) => [vertex, rank]));
    const lastFirst = (vertices: Iterable<Vertex<Runner>>): Vertex<Runner>[] =>
      [...vertices].sort((a, b) => (ranks.get(b) as number) - (ranks.get(a) as number));
    const placed = new Set<Runner>();
    // Depth first, with no recursion: `waiting[d]` has what must be placed before `path[d - 1]` is.
    const path: Runner[] = [];
    const begun = new Set<Runner>();
    const waiting = [[...ranks.keys()].reverse()];
    while (waiting.length > 0) {
      const next = waiting[path.length].pop();
      if (next === undefined) {
        waiting.pop();
        if (path.length > 0) placed.add(path.pop() as Runner);
      } else if (!placed.has(next.item)) {
        const { item } = next;
        if (begun.has(item)) throwSystemCycle([...path.slice(path.indexOf(item)), item].map(({ name }) => name));
        begun.add(item);
        path.push(item);
        waiting.push(lastFirst(next.earlier));
      }
    }
    return [...placed];
  }

  /** Makes it a member, with an edge for each member that it names or that names it. */
  private vertexOf(runner: Runner): Vertex<Runner> {
    const before = runner.definition.others('before').map(this.runnerOf);
    const after = runner.definition.others('after').map(this.runnerOf);
    const vertex = Object.assign(new Vertex(runner), { named: [...before, ...after] });
    this.members.set(runner, vertex);
    for (const other of before) this.mention(vertex, other, 'earlier', 'later');
    for (const other of after) this.mention(vertex, other, 'later', 'earlier');
    const mentions = this.mentions.get(runner);
    for (const other of mentions?.earlier ?? []) vertex.earlier.add(other);
    for (const other of mentions?.later ?? []) vertex.later.add(other);
    return vertex;
  }

  private mention(vertex: Vertex<Runner>, other: Runner, mine: Side, theirs: Side): void {
    const mentions = this.mentions.get(other) ?? { earlier: new Set(), later: new Set() };
    this.mentions.set(other, mentions);
    mentions[mine].add(vertex);
    const member = this.members.get(other);
    if (member !== undefined) vertex[theirs].add(member);
  }
}
