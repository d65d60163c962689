import type { WorldState } from '../../core/lifecycle/state.js';
import { throwNoSingleSystem } from './errors.js';
import { SystemOrder } from './order.js';
import { RunContext, Runner } from './runner.js';
import { Schedule } from './schedule.js';
import type { StageDefinition } from './stage.js';
import type { SystemDefinition } from './system.js';

/** The systems of one app, by stage. */
export class Systems {
  readonly context: RunContext;
  readonly schedules = new Map<StageDefinition, Schedule>();
  /** Whether any has been added, removed or replaced since this was last cleared. */
  changed = false;
  /** A system and all that have replaced it lead to one runner. */
  private readonly runners = new WeakMap<SystemDefinition, Runner>();

  constructor(private readonly state: WorldState) {
    this.context = new RunContext(state);
  }

  readonly runnerOf = (system: SystemDefinition): Runner => {
    let runner = this.runners.get(system);
    if (runner === undefined) {
      runner = new Runner(this.context, system);
      this.runners.set(system, runner);
    }
    return runner;
  };

  scheduleOf(stage: StageDefinition): Schedule {
    const { name } = stage;
    const schedule = this.schedules.get(stage) ?? new Schedule(this.state, name, new SystemOrder(name, this.runnerOf));
    this.schedules.set(stage, schedule);
    return schedule;
  }

  add(stage: StageDefinition, systems: readonly SystemDefinition[]): void {
    const schedule = this.scheduleOf(stage);
    const runners = systems.map(this.runnerOf);
    runners.forEach((runner, i) => {
      if (runner.stages === 0) runner.definition = systems[i];
    });
    schedule.order.add(runners);
    schedule.noteChange();
    for (const runner of runners) runner.stages++;
    this.changed = true;
  }

  remove(systems: readonly SystemDefinition[]): void {
    const runners = systems.map(this.runnerOf).filter((runner) => runner.stages > 0);
    for (const runner of runners) {
      for (const schedule of this.schedules.values()) {
        if (!schedule.order.members.has(runner)) continue;
        schedule.order.remove(runner);
        schedule.noteChange();
      }
      runner.stages = 0;
    }
    this.changed = true;
    for (const runner of runners) runner.reset(false);
  }

  replace(system: SystemDefinition): void {
    const schedules = [...this.schedules.values()];
    const members = schedules.map(({ order }) => [...order.members.keys()]);
    const named = new Set(members.flat().filter(({ name }) => name === system.name));
    if (named.size !== 1) throwNoSingleSystem(system.name, named.size);
    const [runner] = named;
    const { definition } = runner;
    const placeholder = this.runnerOf(system);
    runner.definition = system;
    this.runners.set(system, runner);
    try {
      // Any stage may name the new system already, so each is ordered afresh.
      const orders = schedules.map(({ name }) => new SystemOrder(name, this.runnerOf));
      for (let i = 0; i < orders.length; i++) orders[i].add(members[i]);
      for (let i = 0; i < orders.length; i++) {
        schedules[i].order = orders[i];
        schedules[i].noteChange();
      }
    } catch (error) {
      runner.definition = definition;
      this.runners.set(system, placeholder);
      throw error;
    }
    this.changed = true;
    runner.reset(true);
  }
}
