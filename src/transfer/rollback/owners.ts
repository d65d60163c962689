import { show } from '../../core/errors.js';
import { isObject } from '../../core/plain/objects.js';
import type { Hash, Rewindable } from '../../internal/data.js';
import { throwBadCheckpoint } from './errors.js';

/** What one checkpoint has of a world's owners of state. Their list only loses members, or gains them at its end. */
export class Owners {
  private readonly owners: Rewindable[] = [];
  private readonly kept: unknown[] = [];

  constructor(private readonly present: readonly Rewindable[]) {}

  capture(): void {
    const { owners, kept, present } = this;
    for (let i = 0; i < present.length; i++) {
      kept[i] = present[i].capture(owners[i] === present[i] ? kept[i] : undefined);
      owners[i] = present[i];
    }
    if (owners.length > present.length) owners.length = kept.length = present.length;
  }

  /** Undefined for an owner from after the checkpoint. */
  of<Kept>(owner: Rewindable<Kept>, from: number = 0): Kept | undefined {
    const at = this.owners.indexOf(owner, from);
    return at < 0 ? undefined : (this.kept[at] as Kept);
  }

  restore(): void {
    for (let i = 0; i < this.present.length; i++) this.present[i].restore(this.of(this.present[i], i));
  }

  release(): void {
    for (let i = 0; i < this.owners.length; i++) this.owners[i].release?.(this.kept[i]);
  }

  hash(hash: Hash): void {
    for (let i = 0; i < this.owners.length; i++) this.owners[i].hash?.(this.kept[i], hash);
  }

  /** By name: whether the other machine must have that owner, and its data. */
  encode(): Record<string, [isRequired: boolean, data: unknown]> {
    const entries = namesOf(this.owners).flatMap((name, i) => {
      const data = this.owners[i].encode?.(this.kept[i]);
      return data === undefined ? [] : [[name, [this.owners[i].isRequired === true, data]]];
    });
    return Object.fromEntries(entries);
  }

  decode(given: unknown): void {
    const entries = new Map(Object.entries(isObject(given) ? given : throwBadCheckpoint('its state is damaged')));
    this.capture();
    namesOf(this.owners).forEach((name, i) => {
      this.kept[i] = this.owners[i].decode?.(entries.get(name)?.[1], throwBadCheckpoint) ?? this.kept[i];
      entries.delete(name);
    });
    for (const [name, entry] of entries) {
      if (entry?.[0] !== false) throwBadCheckpoint(`this world lacks their ${show(name)}, which a plugin can make`);
    }
  }
}

/** The labels, numbered where they repeat. */
function namesOf(owners: readonly Rewindable[]): string[] {
  const counts = new Map<string, number>();
  return owners.map(({ label }) => {
    counts.set(label, (counts.get(label) ?? 0) + 1);
    return counts.get(label) === 1 ? label : `${label} ${counts.get(label)}`;
  });
}
