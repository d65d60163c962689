import { allocate, requireInteger, throwBadArgument } from '../../../core/errors.js';
import type { NumberArray } from '../../../internal/data.js';
import type { InputColumns, NetplaySettings } from './options.js';

interface InputField {
  readonly name: string;
  /** The game's column, as bytes. */
  readonly bytes: Uint8Array;
  readonly size: number;
  /** One number of the column's type, through which this machine's input is converted. */
  readonly cell: NumberArray;
  readonly cellBytes: Uint8Array;
  /** The bits that wait for the next tick. */
  taps: number;
}

/**
 * Every player's recent inputs, as rows of bytes in a ring by tick, and what each tick was last run with. An input that
 * has not arrived is guessed to be the last that has.
 */
export class Inputs {
  /** The bytes of one player's input for one tick. */
  readonly size: number;
  /** How many ticks the rings hold. No machine can be further from another than half of that. */
  readonly span: number;
  readonly known: Uint8Array;
  /** Per player: the last tick whose input is known. */
  readonly last: number[];
  /** Per player: whether that is the last ever, so that all later ones are zero. */
  readonly isOver: boolean[];
  private readonly used: Uint8Array;
  private readonly fields: InputField[];
  private readonly players: number;

  /** The inputs of the first `delay` ticks after `start` are zero. */
  constructor(columns: InputColumns, { players, frames, delay, syncTest }: NetplaySettings, start: number) {
    this.fields = Object.entries(columns).map(([name, column]) => {
      const cell = new (column.constructor as Float64ArrayConstructor)(1);
      const bytes = new Uint8Array(column.buffer, column.byteOffset, column.byteLength);
      return { name, bytes, size: cell.byteLength, cell, cellBytes: new Uint8Array(cell.buffer), taps: 0 };
    });
    this.players = players;
    this.size = this.fields.reduce((sum, { size }) => sum + size, 0);
    this.span = 4 * (frames + delay + 2) + syncTest;
    this.known = allocate(Uint8Array, this.span * players * this.size);
    this.used = allocate(Uint8Array, this.known.length);
    this.last = new Array(players).fill(start + delay);
    this.isOver = new Array(players).fill(false);
  }

  /** Where a player's row of a tick starts in the rings. */
  at(player: number, tick: number): number {
    return ((tick % this.span) * this.players + player) * this.size;
  }

  /** The last tick of which every input is known. */
  complete(): number {
    let tick = Number.POSITIVE_INFINITY;
    for (let player = 0; player < this.players; player++) {
      if (!this.isOver[player]) tick = Math.min(tick, this.last[player]);
    }
    return tick;
  }

  tap(name: string, bits: number): void {
    const field = this.fields.find((one) => one.name === name);
    if (field === undefined || field.cell instanceof Float32Array || field.cell instanceof Float64Array) {
      throwBadArgument('The field of a tap', 'the name of one of `inputs` that holds whole numbers', name);
    }
    const values = 2 ** (8 * field.size);
    requireInteger(`A tap of \`${name}\``, bits, -values / 2, values - 1);
    field.taps |= bits;
  }

  /** Adds the next input of this machine's player. */
  sample(player: number, values: Record<string, number>): void {
    const { fields, known } = this;
    for (let i = 0; i < fields.length; i++) {
      const field = fields[i];
      field.cell[0] = values[field.name];
      if (field.taps !== 0) field.cell[0] |= field.taps;
      field.taps = 0;
    }
    let at = this.at(player, ++this.last[player]);
    for (let i = 0; i < fields.length; i++)
      for (let k = 0; k < fields[i].size; k++) known[at++] = fields[i].cellBytes[k];
  }

  /** One byte of the best that is known of an input. */
  private guess(player: number, tick: number, index: number): number {
    const last = this.last[player];
    return tick > last && this.isOver[player] ? 0 : this.known[this.at(player, Math.min(tick, last)) + index];
  }

  /** Writes a tick's inputs to the game's columns, and remembers them. */
  use(tick: number): void {
    const { fields, used } = this;
    for (let player = 0; player < this.players; player++) {
      const at = this.at(player, tick);
      for (let i = 0, index = 0; i < fields.length; i++) {
        const { bytes, size } = fields[i];
        for (let k = 0; k < size; k++, index++) {
          used[at + index] = this.guess(player, tick, index);
          bytes[player * size + k] = used[at + index];
        }
      }
    }
  }

  /** The first of these ticks that was run with other inputs than it would get now, or -1. */
  firstWrong(from: number, to: number): number {
    for (let tick = from; tick <= to; tick++) {
      for (let player = 0; player < this.players; player++) {
        const at = this.at(player, tick);
        for (let i = 0; i < this.size; i++) if (this.used[at + i] !== this.guess(player, tick, i)) return tick;
      }
    }
    return -1;
  }
}
