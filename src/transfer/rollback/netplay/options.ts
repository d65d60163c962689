import type { Resource } from '../../../core/api/resource.js';
import { requireFunction, requireInteger, requireOptions, throwBadArgument } from '../../../core/errors.js';
import { ARRAY_TYPES, type NumberArray } from '../../../internal/data.js';
import { TIMELINE_OPTIONS, type TimelineOptions } from '../options.js';

/** One typed array per field of the input, indexed by player. */
export type InputColumns = Record<string, NumberArray>;

export interface NetplayOptions<Columns extends InputColumns = InputColumns> extends TimelineOptions {
  /** How many ticks it may run ahead of the others' inputs, from 1 to 120. Beyond that it stalls. */
  frames: number;
  /** How many players there are, at most 8. */
  players: number;
  /** Which of them is at this machine, from 0. */
  player: number;
  /** Where the simulation reads each tick's inputs: a typed array per field, indexed by player. */
  inputs: Resource<Columns>;
  /** The packet is yours to keep. It may be lost, repeated or overtaken. */
  send(to: number, packet: Uint8Array): void;
  /** How many ticks later this machine's input takes effect, from 0 to 60. Default 2. */
  delay?: number;
  /** Seconds for which a player may be silent, or too seldom heard to keep up, before it has left. Default 5. */
  timeout?: number;
  /** Replays so many ticks after every tick, and throws DESYNC if they come out otherwise. For development. */
  syncTest?: number;
  /** Once for each tick, in order, when every input of it is known. */
  onConfirm?(tick: number, checksum: number): void;
  /** The player's inputs are zero after this tick, on every machine that remains. */
  onLeave?(player: number, tick: number): void;
}

export type NetplaySettings = Required<Omit<NetplayOptions, keyof TimelineOptions>> & { readonly frames: number };

const OWN_OPTIONS = ['players', 'player', 'inputs', 'send', 'delay', 'timeout', 'syncTest', 'onConfirm', 'onLeave'];
const MAX_INPUT_BYTES = 64;

function ignore(): void {}

export function netplaySettingsOf(options: NetplayOptions): NetplaySettings {
  requireOptions(options, [...TIMELINE_OPTIONS, ...OWN_OPTIONS]);
  const { frames, players, player, inputs, send } = options;
  const { delay = 2, timeout = 5, syncTest = 0, onConfirm = ignore, onLeave = ignore } = options;
  requireInteger('`frames`', frames, 1, 120);
  requireInteger('`players`', players, 1, 8);
  requireInteger('`player`', player, 0, players - 1);
  requireInteger('`delay`', delay, 0, 60);
  requireInteger('`syncTest`', syncTest, 0, 120);
  if (typeof timeout !== 'number' || !(timeout > 0)) throwBadArgument('`timeout`', 'more than 0 seconds', timeout);
  requireFunction('`send`', send);
  requireFunction('`onConfirm`', onConfirm);
  requireFunction('`onLeave`', onLeave);
  if (Array.isArray(options.resources) && options.resources.includes(inputs)) {
    throwBadArgument('The resource of `inputs`', 'left out of `resources`: it is written before each tick', inputs);
  }
  return { frames, players, player, inputs, send, delay, timeout, syncTest, onConfirm, onLeave };
}

export function requireInputColumns(given: unknown, players: number): InputColumns {
  const wanted = `a typed array with an entry for each of the ${players} players`;
  if (typeof given !== 'object' || given === null || ArrayBuffer.isView(given)) {
    throwBadArgument('The value of `inputs`', 'an object of typed arrays', given);
  }
  let bytes = 0;
  for (const [name, column] of Object.entries(given)) {
    if (!ARRAY_TYPES.includes(column?.constructor) || column.length < players) {
      throwBadArgument(`The input \`${name}\``, wanted, column);
    }
    bytes += column.BYTES_PER_ELEMENT;
  }
  requireInteger("The size in bytes of one player's input", bytes, 1, MAX_INPUT_BYTES);
  return given as InputColumns;
}
