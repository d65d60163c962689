/** The first `count` of `slots` hold a component, whose column is `serials`. */
export interface Holders {
  readonly slots: { readonly [k: number]: number };
  readonly count: number;
  readonly serials: Int32Array;
}

/**
 * What the callbacks of one component have been told: the serial number of the entity in each slot, or 0 for none.
 * Nothing else writes to it, so it matches the world only if every callback ran exactly once, with the right value.
 */
export class Ledger {
  private readonly serials: Int32Array;
  private count = 0;
  /** Adds to a taken slot, and removes of something else than the slot holds. */
  private surprises = 0;

  constructor(slots: number) {
    this.serials = new Int32Array(slots);
  }

  add(slot: number, serial: number): void {
    if (this.serials[slot] !== 0) this.surprises++;
    this.serials[slot] = serial;
    this.count++;
  }

  remove(slot: number, serial: number): void {
    if (this.serials[slot] !== serial) this.surprises++;
    this.serials[slot] = 0;
    this.count--;
  }

  sum(): number {
    return this.serials.reduce((sum, serial) => sum + serial, 0);
  }

  differences({ slots, count, serials }: Holders): string[] {
    let wrong = 0;
    for (let k = 0; k < count; k++) if (this.serials[slots[k]] !== serials[slots[k]]) wrong++;
    const found: string[] = [];
    if (this.count !== count) found.push(`the ledger lists ${this.count} entities, and the world has ${count}`);
    if (wrong > 0) found.push(`${wrong} entities have another value in the ledger than in the world`);
    if (this.surprises > 0) found.push(`${this.surprises} hook calls did not fit what the ledger held`);
    return found;
  }
}
