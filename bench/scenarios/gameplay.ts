import { pickToFront, seededRandom } from '../support/random.js';

export interface PairPlan {
  readonly sources: number;
  readonly targets: number;
  /** Per pair, the numbers of its ends. No two are alike. */
  readonly from: Int32Array;
  readonly to: Int32Array;
}

/** Each source gets a random few of the targets, which are a hundredth as many as the pairs, or all that it needs. */
export function planPairs(count: number, perSource: number): PairPlan {
  const random = seededRandom(1);
  const targets = Array.from({ length: Math.max(perSource, count / 100) }, (_, n) => n);
  const from = Int32Array.from({ length: count }, (_, k) => k / perSource);
  const to = new Int32Array(count);
  for (let k = 0; k < count; k += perSource) {
    pickToFront(targets, perSource, random);
    to.set(targets.slice(0, perSource), k);
  }
  return { sources: count / perSource, targets: targets.length, from, to };
}

export interface Tree {
  /** The number of the one node with no parent. */
  readonly root: number;
  /** Gives every other node a parent. */
  build(link: (child: number, parent: number) => void): void;
  /** Gives a hundredth of them another. */
  stir(link: (child: number, parent: number) => void): void;
}

/** A node's parent is any node of a lower rank, and the ranks are shuffled, so the order of spawning tells nothing. */
export function randomTree(count: number): Tree {
  const random = seededRandom(2);
  const byRank = Array.from({ length: count }, (_, n) => n);
  pickToFront(byRank, count, random);
  return {
    root: byRank[0],
    build(link) {
      for (let rank = 1; rank < count; rank++) link(byRank[rank], byRank[random(rank)]);
    },
    stir(link) {
      for (let k = 0; k < count / 100; k++) {
        const rank = 1 + random(count - 1);
        link(byRank[rank], byRank[random(rank)]);
      }
    },
  };
}

/** Whole numbers, whose sums are exact in any kind of column. */
export const offsetOf = (n: number, axis: number): number => ((n >> axis) & 15) - 7;
