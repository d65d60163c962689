import { throwBadArgument } from '../../core/errors.js';
import { throwSystemCycle } from './errors.js';
import { Edge, Precedence, Vertex } from './precedence.js';
import type { Runner } from './runner.js';
import type { SystemDefinition } from './system.js';

const enum Sorting {
  Waiting,
  Begun,
  Done,
}

/** A system that is in the stage, or is named by one that is. */
class Entry extends Vertex<Runner> {
  /** The edges of its own `before` and `after`. Null unless it is in the stage. */
  declared: Edge<Runner>[] | null = null;
  rank = 0;
  sorting = Sorting.Waiting;
}

/** The systems of one stage, and which must run before which. */
export class SystemOrder {
  /** In the order added. */
  readonly members = new Map<Runner, Entry>();
  private readonly absent = new Map<Runner, Entry>();
  private readonly precedence = new Precedence<Runner>();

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
        const entry = this.admit(runner);
        added++;
        // Sorting finds the cycle again, and names it.
        if (!this.precedence.place(entry)) this.sorted();
      }
    } catch (error) {
      for (const runner of runners.slice(0, added)) this.remove(runner);
      throw error;
    }
  }

  remove(runner: Runner): void {
    const entry = this.members.get(runner);
    if (entry === undefined) return;
    this.members.delete(runner);
    this.absent.set(runner, entry);
    this.precedence.unplace(entry);
    for (const edge of entry.declared ?? []) {
      edge.cut();
      this.forgetIfUnnamed(edge.from === entry ? edge.to : edge.from);
    }
    entry.declared = null;
    this.forgetIfUnnamed(entry);
  }

  /** This order or, if a member's `before` or `after` has been edited since it was added, a new one. */
  upToDate(): SystemOrder {
    if ([...this.members.values()].every((entry) => this.isAsDeclared(entry))) return this;
    const order = new SystemOrder(this.stage, this.runnerOf);
    order.add([...this.members.keys()]);
    return order;
  }

  private isAsDeclared({ item, declared }: Entry): boolean {
    const before = item.definition.others('before');
    const after = item.definition.others('after');
    return (
      declared?.length === before.length + after.length &&
      before.every((other, i) => declared[i].to.item === this.runnerOf(other)) &&
      after.every((other, i) => declared[before.length + i].from.item === this.runnerOf(other))
    );
  }

  /** The order added, except that each system is preceded by those that it must follow. */
  sorted(): Runner[] {
    const stack = [...this.members.values()];
    stack.forEach((entry, rank) => {
      entry.rank = rank;
      entry.sorting = Sorting.Waiting;
    });
    stack.reverse();
    const sorted: Runner[] = [];
    // Depth first, with no recursion. Above each entry of `path`, the stack has what must come before it.
    const path: Entry[] = [];
    while (stack.length > 0) {
      const entry = stack[stack.length - 1];
      if (entry.sorting !== Sorting.Waiting) {
        if (entry.sorting === Sorting.Begun) sorted.push((path.pop() as Entry).item);
        entry.sorting = Sorting.Done;
        stack.pop();
        continue;
      }
      entry.sorting = Sorting.Begun;
      path.push(entry);
      const earlier = entry.earlier.map(({ from }) => from as Entry);
      if (earlier.length > 1) earlier.sort((a, b) => b.rank - a.rank);
      for (const other of earlier) {
        if (other.declared === null) continue;
        if (other.sorting === Sorting.Begun) {
          throwSystemCycle([...path.slice(path.indexOf(other)), other].map(({ item }) => item.name));
        }
        stack.push(other);
      }
    }
    return sorted;
  }

  private admit(runner: Runner): Entry {
    const before = runner.definition.others('before');
    const after = runner.definition.others('after');
    const entry = this.absent.get(runner) ?? new Entry(runner);
    this.absent.delete(runner);
    this.members.set(runner, entry);
    entry.declared = before
      .map((other) => new Edge(entry, this.entryOf(other)))
      .concat(after.map((other) => new Edge(this.entryOf(other), entry)));
    return entry;
  }

  private entryOf(system: SystemDefinition): Entry {
    const runner = this.runnerOf(system);
    let entry = this.members.get(runner) ?? this.absent.get(runner);
    if (entry === undefined) {
      entry = new Entry(runner);
      this.absent.set(runner, entry);
    }
    return entry;
  }

  private forgetIfUnnamed({ item, earlier, later }: Vertex<Runner>): void {
    if (earlier.length + later.length === 0) this.absent.delete(item);
  }
}
