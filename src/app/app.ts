import { flush } from '../commands/flush.js';
import { requireFunction, requireOptions, throwBadArgument } from '../errors.js';
import { type Callback, call, NO_CONTEXT } from '../lifecycle/callback.js';
import type { WorldState } from '../lifecycle/state.js';
import { NO_ENTITY } from '../schema/entity.js';
import { WORLD_OPTIONS, type WorldOptions } from '../world/options.js';
import { stateOf, World } from '../world/world.js';
import { throwAppBusy } from './errors.js';
import { startFrames } from './frames.js';
import { inOrder, type System, type SystemDefinition, systemDefinitionOf } from './system.js';
import { Time, Timer } from './time.js';

export interface Stage {
  readonly name: string;
}

export const PreUpdate: Stage = { name: 'PreUpdate' };
/** Runs zero or more times a frame, `fixedHz` times per second of game time. */
export const FixedUpdate: Stage = { name: 'FixedUpdate' };
export const Update: Stage = { name: 'Update' };
export const PostUpdate: Stage = { name: 'PostUpdate' };
const STAGES = [PreUpdate, FixedUpdate, Update, PostUpdate];

/** A world, and the systems that run on it each frame. */
export class App {
  readonly world: World;
  readonly #state: WorldState;
  readonly #timer: Timer;
  /** Per stage, the systems in the order added, and their steps in the order run. */
  readonly #added: SystemDefinition[][] = STAGES.map(() => []);
  readonly #schedules: Callback[][] = STAGES.map(() => []);
  readonly #steps = new Map<SystemDefinition, Callback>();
  #updating = false;
  #running = false;

  /** `fixedHz` is 60 by default. */
  constructor(options: WorldOptions & { fixedHz?: number } = {}) {
    requireOptions(options, [...WORLD_OPTIONS, 'fixedHz']);
    const { fixedHz = 60, ...worldOptions } = options;
    if (typeof fixedHz !== 'number' || !(fixedHz > 0 && fixedHz <= 1e6)) {
      throwBadArgument('`fixedHz`', 'above 0 and at most 1000000', fixedHz);
    }
    this.world = new World(worldOptions);
    this.#state = stateOf(this.world);
    this.#timer = new Timer(1 / fixedHz);
    this.world.insertResource(Time, this.#timer.time);
  }

  /** Game seconds per real second, from the next frame on. It starts at 1, and 0 is a pause. */
  get timeScale(): number {
    return this.#timer.scale;
  }

  set timeScale(scale: number) {
    if (typeof scale !== 'number' || !(scale >= 0 && scale <= 1000)) {
      throwBadArgument('`timeScale`', 'a number from 0 to 1000', scale);
    }
    this.#timer.scale = scale;
  }

  /** Systems added while their stage is running first run the next time that it does. */
  addSystems(stage: Stage, ...systems: System[]): this {
    const index = STAGES.indexOf(stage);
    if (index < 0) throwBadArgument('The stage', 'PreUpdate, FixedUpdate, Update or PostUpdate', stage);
    const added = [...this.#added[index], ...systems.map(systemDefinitionOf)];
    const repeated = added.find((one, i) => added.indexOf(one) !== i);
    if (repeated) throwBadArgument('Each system', `added to ${stage.name} only once`, repeated.name);
    this.#schedules[index] = inOrder(added).map((one) => this.#stepOf(one));
    this.#added[index] = added;
    return this;
  }

  /** Runs each plugin now. */
  addPlugins(...plugins: ((app: App) => void)[]): this {
    for (const plugin of plugins) requireFunction('A plugin', plugin);
    for (const plugin of plugins) plugin(this);
    return this;
  }

  /** One frame. With no argument, the clock gives the seconds. */
  update(deltaSeconds?: number): void {
    const state = this.#state;
    const timer = this.#timer;
    state.operation.requireNoCallback('app.update');
    if (this.#updating) throwAppBusy('app.update', 'Call it between frames');
    if (deltaSeconds === undefined) timer.readClock();
    else if (typeof deltaSeconds === 'number' && deltaSeconds >= 0) timer.delta = deltaSeconds;
    else throwBadArgument('The length of a frame', 'zero or more seconds', deltaSeconds);

    this.#updating = true;
    state.faults.defer();
    timer.beginFrame();
    this.#runStage(0);
    while (timer.nextStep()) this.#runStage(1);
    this.#runStage(2);
    this.#runStage(3);
    flush(state);
    state.faults.resume();
    this.#updating = false;
    state.faults.report(NO_ENTITY);
  }

  /** Frames by requestAnimationFrame, or by timer where there is none, until an unhandled error. Returns `stop`. */
  run(): () => void {
    if (this.#running) throwAppBusy('app.run', 'Call the `stop` that it returned first');
    this.#running = true;
    this.#timer.forgetClock();
    let stopped = false;
    const stop = (): void => {
      if (stopped) return;
      stopped = true;
      this.#running = false;
      cancel();
    };
    const cancel = startFrames(() => {
      try {
        this.update();
      } catch (error) {
        stop();
        throw error;
      }
    });
    return stop;
  }

  #runStage(index: number): void {
    const schedule = this.#schedules[index];
    for (let i = 0; i < schedule.length; i++) {
      call(this.#state, schedule[i], NO_CONTEXT);
      flush(this.#state);
    }
  }

  #stepOf(system: SystemDefinition): Callback {
    const callback = this.#steps.get(system) ?? {
      run: this.#state.listeners.wrap(stepper(this.world, system)),
      role: `system ${system.name}`,
      system: system.name,
    };
    this.#steps.set(system, callback);
    return callback;
  }
}

/** A `setup` that throws is tried again in the next frame. */
function stepper(world: World, { name, setup, options: { runIf } }: SystemDefinition): () => unknown {
  let step: (() => unknown) | undefined;
  return () => {
    if (runIf !== undefined && !runIf(world)) return undefined;
    if (step === undefined) {
      const made = setup(world);
      requireFunction(`What the setup of ${name} returns`, made);
      step = made;
    }
    return step();
  };
}
