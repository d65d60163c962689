import { finish } from '../../core/commands/flush.js';
import { requireFunction, requireOptions, throwBadArgument } from '../../core/errors.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import { WORLD_OPTIONS, type WorldOptions } from '../../core/world/options.js';
import { stateOf, World } from '../../core/world/world.js';
import { Engine } from './engine.js';
import { throwAppBusy, throwStageBusy } from './errors.js';
import { startFrames } from './frames.js';
import type { StateMachine } from './machine.js';
import { type Stage, stageDefinitionOf } from './stage.js';
import { machineOf } from './states.js';
import { type System, systemDefinitionOf } from './system.js';
import { Time, Timing } from './time.js';

/** A world, and the systems that run on it each frame. */
export class App {
  readonly world: World;
  readonly #state: WorldState;
  readonly #engine: Engine;
  /** Starts the frames again, if `run` has been stopped by an error and not by its `stop`. */
  #restart: (() => void) | null = null;

  /** `fixedHz` is 60 by default. */
  constructor(options: WorldOptions & { fixedHz?: number } = {}) {
    requireOptions(options, [...WORLD_OPTIONS, 'fixedHz']);
    const { fixedHz = 60, ...worldOptions } = options;
    if (typeof fixedHz !== 'number' || !(fixedHz > 0 && fixedHz <= 1e6)) {
      throwBadArgument('`fixedHz`', 'above 0 and at most 1000000', fixedHz);
    }
    this.world = new World(worldOptions);
    this.#state = stateOf(this.world);
    this.#engine = new Engine(this.#state, 1 / fixedHz);
    this.world.insertResource(Time, this.#engine.timer.time);
    this.world.insertResource(Timing, this.#engine.timer.timing);
  }

  /** Game seconds per real second, from the next frame on. It starts at 1, and 0 is a pause. */
  get timeScale(): number {
    return this.#engine.timer.scale;
  }

  set timeScale(scale: number) {
    if (typeof scale !== 'number' || !(scale >= 0 && scale <= 1000)) {
      throwBadArgument('`timeScale`', 'a number from 0 to 1000', scale);
    }
    this.#engine.timer.scale = scale;
  }

  /** Systems added while their stage is running first run the next time that it does. */
  addSystems(stage: Stage, ...systems: System[]): this {
    const definition = stageDefinitionOf(stage);
    this.#engine.systems.add(definition, systems.map(systemDefinitionOf));
    if (definition.machine !== null) this.#engine.states.add(machineOf(definition.machine));
    return this;
  }

  /** Takes them out of every stage, and ends what their `setup` made. Any that the app lacks is ignored. */
  removeSystems(...systems: System[]): this {
    const definitions = systems.map(systemDefinitionOf);
    this.#disposing('app.removeSystems', () => this.#engine.systems.remove(definitions));
    return this;
  }

  /** For hot reloading: takes the place of the one system of that name, in every stage and in others' `before` and `after`. */
  replaceSystem(system: System): this;
  replaceSystem(system: System, second?: unknown): this {
    const definition = systemDefinitionOf(system);
    refuseSecond('replaceSystem', 'left out: the name says which system goes', second);
    this.#disposing('app.replaceSystem', () => {
      this.#engine.systems.replace(definition);
      this.#restart?.();
    });
    return this;
  }

  /** Implied by `addSystems` on one of a machine's stages and, unless a timeline is open, by asking it to change. */
  addStates(...machines: StateMachine<string>[]): this {
    for (const machine of machines.map(machineOf)) this.#engine.states.add(machine);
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
    const engine = this.#engine;
    this.#state.operation.requireNoCallback('app.update');
    if (engine.depth > 0) throwAppBusy('app.update', 'Call it between frames');
    if (deltaSeconds === undefined) engine.timer.readClock();
    else if (typeof deltaSeconds === 'number' && deltaSeconds >= 0) engine.timer.delta = deltaSeconds;
    else throwBadArgument('The length of a frame', 'zero or more seconds', deltaSeconds);
    engine.frame(deltaSeconds === undefined);
  }

  /** One fixed step and nothing else, whatever the clock and `timeScale` say. */
  step(): void {
    const engine = this.#engine;
    this.#state.operation.requireNoCallback('app.step');
    if (engine.stepping === true || engine.fixed.running === true) throwStageBusy('app.step', 'a fixed step');
    engine.runAlone(null);
  }

  /** Runs a stage's systems now: between frames, or from a system of another stage. */
  runStage(stage: Stage): void;
  runStage(stage: Stage, second?: unknown): void {
    refuseSecond('runStage', 'given a call of its own', second);
    const schedule = this.#engine.systems.scheduleOf(stageDefinitionOf(stage));
    this.#state.operation.requireNoCallback('app.runStage');
    schedule.requireIdle('app.runStage');
    this.#engine.runAlone(schedule);
  }

  /** Frames by requestAnimationFrame, or by timer where there is none, until an unhandled error. Returns `stop`. */
  run(): () => void {
    const { timer, systems } = this.#engine;
    if (systems.context.looping) throwAppBusy('app.run', 'Call the `stop` that it returned first');
    let cancel: (() => void) | null = null;
    const frame = (began = Number.NaN): void => {
      timer.began = began;
      try {
        this.update();
      } catch (error) {
        if (cancel !== null) this.#restart = start;
        halt();
        throw error;
      }
    };
    const start = (): void => {
      this.#restart = null;
      timer.forgetClock();
      cancel = startFrames(frame);
      systems.context.looping = true;
    };
    const halt = (): void => {
      if (cancel === null) return;
      cancel();
      cancel = null;
      systems.context.looping = false;
    };
    start();
    return (): void => {
      if (this.#restart === start) this.#restart = null;
      halt();
    };
  }

  /** Makes a change that may run disposers. Then applies their commands, and reports what they threw. */
  #disposing(call: string, change: () => void): void {
    const state = this.#state;
    state.operation.requireNoCallback(call);
    const mark = state.buffer.length;
    state.faults.defer();
    try {
      change();
    } finally {
      state.faults.resume();
    }
    finish(state, mark, NO_ENTITY);
  }
}

/** It may be an index, as in `stages.forEach(app.runStage, app)`. */
function refuseSecond(call: string, wanted: string, second: unknown): void {
  if (second !== undefined && typeof second !== 'number')
    throwBadArgument(`A second argument of \`${call}\``, wanted, second);
}
