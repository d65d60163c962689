import { flush } from '../../core/commands/flush.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import { type Simulation, simulations } from '../change/simulation.js';
import { KeptApp } from './checkpoint.js';
import type { Schedule } from './schedule.js';
import { FixedUpdate, PostUpdate, PreUpdate, type Stage, stageDefinitionOf, Update } from './stage.js';
import { States } from './states.js';
import { Systems } from './systems.js';
import { Timer } from './time.js';
import { SystemWarnings } from './warnings.js';

/** What an `App` is a front for: it runs frames, steps and stages. Its arguments have been checked. */
export class Engine {
  readonly timer: Timer;
  readonly systems: Systems;
  readonly states: States;
  readonly fixed: Schedule;
  /** How many frames, steps and stages are running, one inside another. */
  depth = 0;
  private readonly pre: Schedule;
  private readonly main: Schedule;
  private readonly post: Schedule;
  private readonly simulation: Simulation;
  private readonly warnings: SystemWarnings | null;
  /** Whether a fixed step is running, or the changes of state that follow it. */
  stepping = false;

  constructor(
    private readonly state: WorldState,
    step: number,
  ) {
    this.timer = new Timer(step);
    this.systems = new Systems(state);
    this.states = new States(state, this.systems);
    const scheduleOf = (stage: Stage): Schedule => this.systems.scheduleOf(stageDefinitionOf(stage));
    this.pre = scheduleOf(PreUpdate);
    this.fixed = scheduleOf(FixedUpdate);
    this.main = scheduleOf(Update);
    this.post = scheduleOf(PostUpdate);
    this.simulation = simulations.of(state);
    this.warnings = state.settings.debug ? new SystemWarnings(state, this.systems) : null;
    this.simulation.owners.push(new KeptApp(state, this.timer.timing, this.states.machines));
  }

  /** The timer has the frame's length. */
  frame(fromClock: boolean): void {
    const { timer } = this;
    this.enter();
    try {
      timer.beginFrame(fromClock);
      this.states.apply(true);
      this.runAndApply(this.pre);
      while (timer.spendStep()) this.fixedStep(false);
      this.runAndApply(this.main);
      this.runAndApply(this.post);
      flush(this.state);
    } finally {
      this.leave();
    }
    this.state.faults.report(NO_ENTITY);
  }

  /** One fixed step or, with `schedule`, one run of that, which applies only the changes of state that it asks for. */
  runAlone(schedule: Schedule | null): void {
    const { states, simulation } = this;
    const { running } = simulation;
    const depth = this.enter();
    try {
      if (schedule !== null) states.hold(depth);
      if (schedule === this.fixed) simulation.running = true;
      if (schedule === null) this.fixedStep(true);
      else this.runAndApply(schedule);
      flush(this.state);
    } finally {
      simulation.running = running;
      this.leave();
      states.release(depth);
    }
    this.state.faults.report(NO_ENTITY);
  }

  private fixedStep(isAlone: boolean): void {
    const { simulation, timer } = this;
    const { running } = simulation;
    simulation.running = true;
    this.stepping = true;
    try {
      timer.showStep();
      if (isAlone) this.states.apply(true);
      this.runAndApply(this.fixed);
    } finally {
      simulation.running = running;
      this.stepping = false;
      timer.showFrame();
    }
  }

  private runAndApply(schedule: Schedule): void {
    schedule.run();
    this.states.apply(false);
  }

  private enter(): number {
    this.warnings?.check();
    this.state.faults.defer();
    return ++this.depth;
  }

  private leave(): void {
    this.depth--;
    this.state.faults.resume();
  }
}
