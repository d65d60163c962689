import { callbackFailed, requireFunction } from '../../core/errors.js';
import { type Callback, call, NO_CONTEXT } from '../../core/lifecycle/callback.js';
import { type ObserverTracker, observersOf, type Subscription } from '../../core/lifecycle/observers.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { changeReads } from '../../core/query/changes.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import type { World } from '../../core/world/world.js';
import { setups } from '../change/bookmarks.js';
import { simulations } from '../change/simulation.js';
import { type Legacy, Life } from './life.js';
import type { SystemDefinition } from './system.js';

/** What the systems of one app share. */
export class RunContext implements ObserverTracker {
  /** The innermost system that is running. */
  current: Runner | null = null;
  /** Whether `app.run` is making frames. */
  looping = false;

  constructor(readonly state: WorldState) {
    setups.of(state).current = () => this.calling()?.bookmarks ?? null;
    changeReads.of(state).made.push((query) => this.calling()?.resume(query));
  }

  /** The life whose `setup` is making the present call, if one is. */
  private calling(): Life | null {
    const life = this.current?.beginning;
    return life?.isCalling ? life : null;
  }

  attached(subscription: Subscription): void {
    this.calling()?.subscriptions.push(subscription);
  }
}

/** One system in one app, whatever stages it is in. A replacement takes over its runner, and so its place. */
export class Runner {
  /** How many stages have it. */
  stages = 0;
  runs = 0;
  /** Set while `setup` runs. */
  beginning: Life | null = null;
  private life: Life | null = null;
  private legacy: Legacy | null = null;
  private step: (() => unknown) | null = null;
  private callback: Callback | null = null;
  private isReplacement = false;
  /** A replacement that has thrown under `app.run` waits for the next one. */
  private resting = false;
  private active = false;
  private mustEnd = false;
  /** The end that is due is that of a removal or a replacement, and not of a `setup` that threw. */
  private isReset = false;

  constructor(
    private readonly context: RunContext,
    public definition: SystemDefinition,
  ) {}

  get name(): string {
    return this.definition.name;
  }

  run(): void {
    // It is in two stages, and has run the second from the first.
    if (this.active === true || this.resting === true) return;
    this.callback ??= this.makeCallback();
    this.runs = (this.runs + 1) & 0x3fffffff;
    this.enter(this.callback);
  }

  private enter(callback: Callback): void {
    const { context } = this;
    const outer = context.current;
    context.current = this;
    this.active = true;
    try {
      call(context.state, callback, NO_CONTEXT);
    } finally {
      this.active = false;
      context.current = outer;
    }
    if (this.mustEnd === true) this.end();
  }

  /** Ends what `setup` made, once any step in progress has returned. A replacement goes on from there. */
  reset(isReplacement: boolean): void {
    this.isReplacement = isReplacement;
    this.isReset = true;
    this.resting = false;
    this.callback = null;
    if (this.active) this.mustEnd = true;
    else this.end();
  }

  private end(): void {
    const { life, step, isReset } = this;
    this.mustEnd = false;
    this.isReset = false;
    this.life = null;
    this.step = null;
    if (this.isReplacement && life !== null && step !== null) this.legacy = life.bequeath();
    life?.end();
    if (!isReset || this.legacy === null) return;
    if (!this.isReplacement) {
      for (const { observer } of this.legacy.inboxes) observer.detach();
      this.legacy = null;
    } else if (this.legacy.wasListening && this.step === null) {
      this.setUpNow();
    }
  }

  /** Observers cannot wait for the next step, which may be far off. A `setup` may need to, so a throw stops nothing. */
  private setUpNow(): void {
    const { definition } = this;
    const { state } = this.context;
    const role = `system ${definition.name}`;
    const run = (): void => {
      try {
        this.setUp(definition, state.world as World);
      } catch (error) {
        if (state.settings.onError !== undefined) throw error;
        console.error(
          callbackFailed(`${role}, whose setup is tried again before its next step,`, 1, [error], NO_ENTITY),
        );
      }
    };
    this.enter({ run, role });
  }

  private makeCallback(): Callback {
    const { definition } = this;
    const { state } = this.context;
    const { runIf } = definition.options;
    const world = state.world as World;
    const role = `system ${definition.name}`;
    const run = state.listeners.wrap(() => {
      callback.isSkipped = runIf !== undefined && !runIf(world);
      if (callback.isSkipped) return undefined;
      const step = this.step ?? this.setUp(definition, world);
      if (this.life?.awake === false) this.life.restore(true);
      return this.mustEnd === true ? undefined : step();
    });
    const callback: Callback = {
      run: this.isReplacement ? this.forgiving(run, role) : run,
      role,
      system: definition.name,
      isSkipped: false,
    };
    return callback;
  }

  /** An unhandled error would stop `app.run`, and a slip in an edit should not end the game. */
  private forgiving(run: Callback['run'], role: string): Callback['run'] {
    const { context } = this;
    return (world, given) => {
      try {
        run(world, given);
      } catch (error) {
        if (!context.looping || context.state.settings.onError !== undefined) throw error;
        this.resting = this.callback !== null;
        console.error(callbackFailed(`${role}, which now waits to be replaced again,`, 1, [error], NO_ENTITY));
      }
    };
  }

  /** If it throws, what it has made is ended, and it is tried again the next time. */
  private setUp({ name, setup }: SystemDefinition, world: World): () => unknown {
    const { context, legacy } = this;
    const life = new Life(context.state, name, legacy);
    observersOf(context.state).trackers.add(context);
    this.beginning = life;
    try {
      const step = setup(world, life.face);
      requireFunction(`What the setup of ${name} returns`, step);
      this.life = life;
      this.step = step;
      this.legacy = null;
      if (legacy !== null) life.inherit(legacy);
      const { running, owners } = simulations.of(context.state);
      // A restore may have to silence its observers, unless they stand for earlier ones.
      if (running && legacy === null && life.subscriptions.length > 0) owners.push(life);
      return step;
    } catch (error) {
      // It ends once the error is recorded, which is then reported ahead of what a disposer throws.
      this.life = life;
      this.mustEnd = true;
      throw error;
    } finally {
      this.beginning = null;
    }
  }
}
