// Whatever a client sends can be any value at all. Only what passes through here reaches a world.
import type { Input } from '../shared/messages.js';

const LONGEST_NAME = 14;

function isNumber(value: unknown): value is number {
  return Number.isFinite(value);
}

/** Null if the message is not an `Input`. A vector that is too long is shortened, so nobody flies faster by asking. */
export function checkedInput(message: unknown): Input | null {
  const { moveX, moveY, aimX, aimY, fire } = (message ?? {}) as Record<keyof Input, unknown>;
  if (!isNumber(moveX) || !isNumber(moveY) || !isNumber(aimX) || !isNumber(aimY)) return null;
  if (typeof fire !== 'boolean') return null;
  const move = Math.max(1, Math.hypot(moveX, moveY));
  const aim = Math.max(1, Math.hypot(aimX, aimY));
  return { moveX: moveX / move, moveY: moveY / move, aimX: aimX / aim, aimY: aimY / aim, fire };
}

/** The name in a client's join options: short, and with no control or invisible character. */
export function checkedName(options: unknown): string {
  const { name } = (options ?? {}) as { name?: unknown };
  const printable = typeof name === 'string' ? name.slice(0, 100).replace(/\p{C}/gu, '') : '';
  return [...printable.trim()].slice(0, LONGEST_NAME).join('').trim() || 'Pilot';
}
