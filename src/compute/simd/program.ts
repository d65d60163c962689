import type { Selection, Store } from '../../internal/data.js';
import type { CellSorter } from '../common/cell-sorter.js';
import type { Column } from '../common/column.js';
import type { LiveGrid } from '../common/live-grid.js';
import type { Threads } from '../common/threads.js';
import { throwTooLarge } from './errors.js';
import type { Graph, Node } from './graph.js';
import { MAX_NODES } from './js/registers.js';
import type { Packing } from './pack.js';
import type { RowTotal } from './totals.js';

/** All ones: the quiet NaN that SIMD reaches in the fewest instructions. */
export const NAN_BITS = -1;

export interface Write {
  readonly column: Column;
  readonly index: Node;
  readonly node: Node;
  /** Engines and processors differ in the bits of the NaNs that they make, so such a write stores `NAN_BITS` for all. */
  readonly makesNaN: boolean;
  /** Whether the index may be negative, which means no write. */
  readonly isOptional?: boolean;
}

/** `state` is `initial` before the first turn of a loop, and `next` after each. */
export interface Fold {
  readonly state: Node;
  readonly initial: Node;
  readonly next: Node;
}

/** A turn for each entry of a grid that may be in a box of cells, by axis. It may take turns for other entries too. */
export interface CellWalk {
  readonly sorter: CellSorter;
  readonly low: readonly Node[];
  readonly high: readonly Node[];
}

/** A turn that a row did not need must leave its totals as they were. */
export interface Loop {
  readonly folds: readonly Fold[];
  /** Or a condition: there is another turn while it holds for any row. */
  readonly over: CellWalk | Node;
}

/** What a back end does for each row of a list: it works out `nodes` in order, with its loop, and only then writes. */
export interface Pass {
  /** The slot at each place. */
  readonly list: Column;
  readonly nodes: readonly Node[];
  readonly loop: Loop | null;
  readonly writes: readonly Write[];
  readonly flag: Node | null;
}

export function passOf(
  graph: Graph,
  list: Column,
  writes: readonly Write[],
  loop: Loop | null = null,
  flag: Node | null = null,
): Pass {
  const results = writes.flatMap(({ index, node }) => [index, node]);
  if (flag) results.push(flag);
  if (loop) {
    results.push(...('sorter' in loop.over ? [...loop.over.low, ...loop.over.high] : [loop.over]));
    results.push(...loop.folds.flatMap(({ state, initial, next }) => [state, initial, next]));
  }
  const nodes = graph.neededFor(results).filter((node) => node !== graph.slot && node !== graph.place);
  if (nodes.length > MAX_NODES) throwTooLarge(nodes.length, MAX_NODES);
  return { list, nodes, loop, writes, flag };
}

/** A pass that reads the world as it was before the run, and leaves what it finds in scratch columns. */
export interface Survey {
  readonly pass: Pass;
  /** The grid that must be current for it, if any. */
  readonly grid: LiveGrid | null;
  /** Whose entries are its rows. With none, they are the kernel's matches. */
  readonly sorter: CellSorter | null;
}

/** The surveys run in order, and then `main`, which alone writes to the world. So no row can see another's writes. */
export interface Program {
  readonly surveys: readonly Survey[];
  readonly main: Pass;
  /** The components to mark as changed. */
  readonly written: readonly Store[];
  readonly totals: ReadonlyMap<string, RowTotal>;
  readonly packing: Packing | null;
  /** Whether `main` reads what it wrote to ancestors, and so must take the depths in turn. */
  readonly isByDepth: boolean;
}

/** The surveys' passes, and then the main one. */
export const passesOf = ({ surveys, main }: Program): Pass[] => [...surveys.map(({ pass }) => pass), main];

export interface Backend {
  readonly name: 'simd' | 'js';
  /** Runs one of `passesOf` on a range of places that is not empty. */
  run(pass: number, from: number, to: number, threads: Threads | null): void;
  /** Runs the main pass with no list, if that is possible and quicker, and says whether it did. */
  runOnWords(selection: Selection, threads: Threads | null): boolean;
}
