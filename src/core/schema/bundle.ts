import type { Part } from '../api/component.js';
import type { Definition } from './component.js';
import { Layout } from './layout.js';
import { leavesOf, partValue } from './value.js';
import { ValueStack } from './value-stack.js';

/** Parts grouped once and reused, like a prefab. Drafts inside it are read at each use. */
export function bundle(...parts: Part[]): Part {
  const leaves = parts.map(partValue).flatMap(leavesOf);
  const stack = new ValueStack(leaves.reduce((count, { shape }) => count + (shape?.numberCount ?? 0), 0));
  const { values } = stack;
  for (const leaf of leaves) stack.pushPart(leaf);
  values.layout = leaves.reduce((head, leaf) => new Layout(head, leaf.shape as Definition), new Layout());
  values.leaves = leaves;
  values.scattered = leaves.some((leaf) => leaf.isDraft);
  // A scattered bundle is read from its leaves, and copies here would only keep a draft's old objects alive.
  if (values.scattered) stack.truncate(0, 0);
  return values as unknown as Part;
}
