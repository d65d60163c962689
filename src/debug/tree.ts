import { NO_ENTITY } from '../core/schema/entity.js';
import type { Cause } from './cause.js';
import { grouped, printable } from './text.js';

function labelOf({ action, given, entity, note }: Cause): string {
  const call = given.length === 0 ? action : `${action}(${given.join(', ')})`;
  return printable(`${call}${entity === NO_ENTITY ? '' : ` #${entity}`}${note && ` (${note})`}`);
}

/** The causes and all their ancestors, under their parents, in the order that they happened. */
function byParent(causes: readonly Cause[]): Map<Cause | null, Cause[]> {
  const shown = new Set(causes);
  // A Set's loop also visits what is added during it.
  for (const { parent } of shown) if (parent !== null) shown.add(parent);
  const children = new Map<Cause | null, Cause[]>();
  for (const cause of [...shown].sort((a, b) => a.order - b.order)) {
    const siblings = children.get(cause.parent);
    if (siblings === undefined) children.set(cause.parent, [cause]);
    else siblings.push(cause);
  }
  return children;
}

/**
 * A line for each cause and each ancestor, marked with its `times` if it stands for several.
 * The recursion is shallow, since a cause keeps few ancestors.
 */
export function drawTree(causes: readonly Cause[], times?: ReadonlyMap<Cause, number>): string[] {
  const children = byParent(causes);
  const lines: string[] = [];
  const draw = (cause: Cause, branch: string, indent: string): void => {
    const between = cause.parent === null ? 0 : cause.depth - cause.parent.depth - 1;
    const gap = between > 0 ? `… ${grouped(between)} levels down: ` : '';
    const count = times?.get(cause) ?? 1;
    lines.push(`${branch}${gap}${labelOf(cause)}${count > 1 ? ` ×${grouped(count)}` : ''}`);
    children.get(cause)?.forEach((child, i, { length }) => {
      if (i === length - 1) draw(child, `${indent}└─ `, `${indent}   `);
      else draw(child, `${indent}├─ `, `${indent}│  `);
    });
  };
  for (const root of children.get(null) ?? []) draw(root, '', '');
  return lines;
}
