import type { EventName, Kind, PartData, Phase, Program, Step, Who } from './program.js';
import { EVENTS, KINDS, PHASES, PLAIN } from './program.js';

/** The phases that a relationship's own hooks take, in Bevy and here. */
const TAKEN: Partial<Record<Kind, Phase[]>> = {
  ChildOf: ['Insert', 'Replace'],
  Children: ['Replace', 'Despawn'],
  Likes: ['Insert', 'Replace'],
  LikedBy: ['Replace'],
};

/** Observers that bring about races which chance seldom does. */
const RACES: Step[] = [
  // The event bubbles to a parent that has just died.
  {
    op: 'observe',
    on: 'Despawn',
    components: ['Children'],
    steps: [{ op: 'trigger', event: 'Hit', value: 1, entity: 'child', queued: true }],
  },
  // A list that has just emptied gains a child before its removal is due.
  {
    op: 'observe',
    on: 'Replace',
    components: ['ChildOf'],
    steps: [{ op: 'spawn', parts: [{ component: 'ChildOf', target: 'parent' }], queued: true }],
  },
  // A child moves away between its parent's death and its own.
  {
    op: 'observe',
    on: 'Despawn',
    components: ['Children'],
    steps: [{ op: 'insert', entity: 'child', parts: [{ component: 'ChildOf', target: 0 }], queued: true }],
  },
];

class Dice {
  constructor(private state: number) {}

  /** A Weyl sequence through MurmurHash3's finaliser. */
  fraction(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }
  chance(odds: number): boolean {
    return this.fraction() < odds;
  }
  between(low: number, high: number): number {
    return low + Math.floor(this.fraction() * (high - low + 1));
  }
  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)];
  }
  weighted<T>(...choices: [weight: number, make: () => T][]): T {
    let left = this.fraction() * choices.reduce((sum, [weight]) => sum + weight, 0);
    for (const [weight, make] of choices) {
      left -= weight;
      if (left < 0) return make();
    }
    return choices[0][1]();
  }
  several<T>(low: number, high: number, make: () => T): T[] {
    return Array.from({ length: this.between(low, high) }, make);
  }
  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.map(() => left.splice(this.between(0, left.length - 1), 1)[0]);
  }
}

/** Each program draws its own mix, so that some are all links, some all events, and some have no listener. */
class Writer {
  private readonly links: number;
  private readonly events: number;
  private readonly busy: number;
  private readonly favouriteEvent: EventName;

  constructor(private readonly dice: Dice) {
    this.links = dice.pick([0, 0.2, 0.4, 0.4, 0.7]);
    this.events = dice.pick([0, 1, 2, 5]);
    this.busy = dice.pick([0.15, 0.35, 0.6]);
    this.favouriteEvent = dice.pick(['Hit', 'Hit', 'Gossip']);
  }

  program(): Program {
    const { dice } = this;
    const hooked = dice.pick([0, 0.1, 0.3, 0.7]);
    const needy = dice.pick([0, 0.2, 0.5]);
    return {
      order: dice.shuffled(KINDS),
      requires: PLAIN.flatMap((component, place) =>
        dice.shuffled(PLAIN.slice(0, place)).flatMap((needs) => (dice.chance(needy) ? [{ component, needs }] : [])),
      ),
      hooks: KINDS.flatMap((component) =>
        PHASES.filter((on) => !TAKEN[component]?.includes(on) && dice.chance(hooked)).map((on) => ({
          component,
          on,
          steps: this.reaction(0),
        })),
      ),
      fuel: dice.between(2, 8),
      steps: [
        ...RACES.filter(() => dice.chance(this.links / 2)),
        ...dice.several(0, 10, () => this.observe(0)),
        { op: 'spawn', parts: this.parts(0, false).filter((part) => part.target === undefined) },
        ...dice.several(2, 5, () => this.spawnRelative()),
        ...dice.several(0, 4, () => this.observe(0, this.who(false))),
        ...dice.several(6, 18, () => this.direct(0)),
      ],
      partsAs: dice.pick(['values', 'drafts', 'bundles']),
      hooksIn: dice.pick(['definition', 'world']),
    };
  }

  private who(inCallback: boolean): Who {
    const { dice } = this;
    return dice.weighted<Who>(
      [5, () => dice.between(0, 7)],
      [3, () => dice.pick([-1, -1, -1, -2, -3])],
      [inCallback ? 6 : 0, () => dice.pick(['this', 'this', 'this', 'parent', 'child'])],
    );
  }

  private event(): EventName {
    return this.dice.chance(0.5) ? this.favouriteEvent : this.dice.pick(EVENTS);
  }

  private components(low: number, high: number): Kind[] {
    const { dice } = this;
    const related = ['ChildOf', 'ChildOf', 'Children', 'Children', 'Likes', 'LikedBy'] as const;
    return [...new Set(dice.several(low, high, () => dice.pick<Kind>(dice.chance(this.links) ? related : PLAIN)))];
  }

  /** A component may come up twice. */
  private parts(least: number, inCallback: boolean): PartData[] {
    const { dice } = this;
    return dice.several(least, 3, (): PartData => {
      if (dice.chance(this.links)) {
        return { component: dice.pick(['ChildOf', 'ChildOf', 'Likes']), target: this.who(inCallback) };
      }
      const component = dice.pick(PLAIN);
      return component === 'Tag' || dice.chance(0.15) ? { component } : { component, value: dice.between(1, 99) };
    });
  }

  /** Grows the trees that later steps cut, move and send events up. */
  private spawnRelative(): Step {
    const { dice } = this;
    const parts = this.parts(0, false);
    for (const component of ['ChildOf', 'Likes'] as const) {
      const odds = component === 'ChildOf' ? 3 * this.links : this.links;
      if (dice.chance(odds)) parts.push({ component, target: dice.pick([0, 1, -1, -1]) });
    }
    return { op: 'spawn', parts };
  }

  /** A step that exists both as a direct call and as a command. */
  private change(inCallback: boolean): Step {
    const { dice } = this;
    const entity = this.who(inCallback);
    return dice.weighted<Step>(
      [4, () => ({ op: 'spawn', parts: this.parts(0, inCallback) })],
      [5, () => ({ op: 'insert', entity, parts: this.parts(1, inCallback) })],
      [1.5, () => ({ op: 'insertIfNew', entity, parts: this.parts(1, inCallback) })],
      [3, () => ({ op: 'remove', entity, components: this.components(1, 3) })],
      [2.5, () => ({ op: 'despawn', entity })],
      [5 * this.links, () => ({ op: 'insert', entity, parts: [{ component: 'ChildOf', target: dice.between(0, 2) }] })],
      [2 * this.links, () => ({ op: 'remove', entity, components: [dice.pick(['Children', 'LikedBy'])] })],
      [2 * this.events, () => this.trigger(entity)],
    );
  }

  private trigger(entity: Who): Step {
    const step = { op: 'trigger', event: this.event(), value: this.dice.between(1, 99) } as const;
    return step.event === 'Ping' ? step : { ...step, entity };
  }

  private set(inCallback: boolean): Step {
    const { dice } = this;
    return {
      op: 'set',
      entity: this.who(inCallback),
      component: dice.pick(PLAIN.slice(1)),
      value: dice.between(1, 99),
    };
  }

  private run(depth: number): Step {
    return { op: 'run', queued: true, steps: this.dice.several(1, 3, () => this.direct(depth + 1)) };
  }

  private observe(depth: number, entity?: Who): Step {
    const { dice } = this;
    if (dice.chance(this.events / (this.events + 3))) {
      const on = this.event();
      const steps = this.reaction(depth + 1);
      if (dice.chance(0.3)) steps.push({ op: 'bump' });
      if (dice.chance(0.3)) steps.push({ op: 'stop' });
      return { op: 'observe', on, components: [], steps, ...(on === 'Ping' ? {} : { entity }) };
    }
    const on = dice.pick(PHASES);
    const components = on === 'Despawn' && dice.chance(0.4) ? [] : this.components(1, dice.pick([1, 3]));
    return { op: 'observe', on, components, steps: this.reaction(depth + 1), entity };
  }

  /** The steps of a hook or an observer. */
  private reaction(depth: number): Step[] {
    const { dice } = this;
    if (!dice.chance(this.busy)) return [];
    return dice.several(1, 3, () =>
      dice.weighted<Step>(
        [10, () => ({ ...this.change(true), queued: true })],
        [2, () => this.set(true)],
        [depth < 2 ? 1 : 0, () => this.run(depth)],
      ),
    );
  }

  /** A step at the top level, or deeper inside a `run` command. */
  private direct(depth: number): Step {
    const { dice } = this;
    const nested = depth > 0;
    return dice.weighted<Step>(
      [20, () => this.change(nested)],
      [7, () => ({ ...this.change(nested), queued: true })],
      [nested ? 0 : 2.5, () => ({ op: 'flush' })],
      [1, () => ({ op: 'spawnBatch', count: dice.between(0, 3), parts: this.parts(1, nested) })],
      [0.5, () => this.set(nested)],
      [depth < 2 ? 1 : 0, () => this.run(depth)],
      [2, () => this.observe(depth, dice.chance(0.7) ? this.who(nested) : undefined)],
      [1, () => ({ op: 'detach', observer: dice.between(0, 9) })],
    );
  }
}

/** An endless run of programs, always the same for one seed. */
export function programSource(seed: number): () => Program {
  const dice = new Dice(Math.floor(new Dice(seed).fraction() * 2 ** 32));
  return () => new Writer(dice).program();
}
