// Whatever a client sends can be any value at all. Only what passes through here reaches a world.
import { schema, t } from '@colyseus/schema';

const NUMBERS = ['moveX', 'moveY', 'aimX', 'aimY', 'seen'] as const;
const LONGEST_NAME = 14;

/** An `Input`, and the tick that was drawn when it was made. Colyseus sends clients this layout. */
export const Command = schema(
  {
    moveX: t.float32(),
    moveY: t.float32(),
    aimX: t.float32(),
    aimY: t.float32(),
    fire: t.boolean(),
    seen: t.float64(),
  },
  'Command',
);
export type Command = InstanceType<typeof Command>;

/** A damaged frame can also leave a field undefined, which Colyseus's own ranges let through. */
export function sanitize(command: Command): void {
  for (const field of NUMBERS) if (!Number.isFinite(command[field])) command[field] = 0;
}

/** The name in a client's join options: short, and with no control or invisible character. */
export function checkedName(options: unknown): string {
  const { name } = (options ?? {}) as { name?: unknown };
  const printable = typeof name === 'string' ? name.slice(0, 100).replace(/\p{C}/gu, '') : '';
  return [...printable.trim()].slice(0, LONGEST_NAME).join('').trim() || 'Pilot';
}
