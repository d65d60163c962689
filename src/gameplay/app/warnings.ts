import { show } from '../../core/errors.js';
import type { WorldState } from '../../core/lifecycle/state.js';
import { type ChangeQuery, changeReads } from '../../core/query/changes.js';
import type { Runner } from './runner.js';
import type { Schedule } from './schedule.js';
import type { Systems } from './systems.js';

/** A query that is made in this many runs of one system is no first use, nor a rare event. */
const RUNS_IN_A_ROW = 3;

/** What `debug: true` prints about systems, each once. These are legal programs, so `onWarning` does not hear of them. */
export class SystemWarnings {
  private readonly printed = new Set<string>();
  private readonly streaks = new WeakMap<Runner, Map<string, { last: number; length: number }>>();

  constructor(
    state: WorldState,
    private readonly systems: Systems,
  ) {
    changeReads.of(state).made.push((query) => this.noteQuery(query));
  }

  /** Before a run and not in `addSystems`, since a later call may add what is missing. */
  check(): void {
    if (!this.systems.changed) return;
    this.systems.changed = false;
    for (const schedule of this.systems.schedules.values()) this.checkStage(schedule);
  }

  private checkStage({ name: stage, order: { members } }: Schedule): void {
    const names = new Set<string>();
    for (const { name, definition } of members.keys()) {
      if (names.has(name)) {
        this.print(
          `Two systems in ${show(stage)} are named ${show(name)}. Rename one, or use \`replaceSystem\` to swap them.`,
        );
      }
      names.add(name);
      for (const side of ['before', 'after'] as const) {
        for (const other of definition.others(side).map(this.systems.runnerOf)) {
          if (other.stages === 0 || members.has(other)) continue;
          this.print(
            `System ${show(name)} in ${show(stage)} is to run ${side} ${show(other.name)}, which is only in another stage, so that is ignored. Put them in one stage, or drop the \`${side}\`.`,
          );
        }
      }
    }
  }

  private noteQuery({ clauses, matcher: { key } }: ChangeQuery): void {
    const runner = this.systems.context.current;
    if (runner === null || runner.beginning !== null) return;
    const streaks = this.streaks.get(runner) ?? new Map();
    const streak = streaks.get(key) ?? { last: -1, length: 0 };
    this.streaks.set(runner, streaks.set(key, streak));
    if (streak.last !== runner.runs) streak.length = streak.last === runner.runs - 1 ? streak.length + 1 : 1;
    streak.last = runner.runs;
    if (streak.length !== RUNS_IN_A_ROW) return;
    const names = clauses.flatMap(({ track, definitions }) => (track ? definitions.map(({ name }) => show(name)) : []));
    this.print(
      `System ${show(runner.name)} makes an Added or Changed query of ${names.join(', ')} anew each frame, and a new one reports every entity. Make it once, in \`setup\`.`,
    );
  }

  private print(message: string): void {
    if (!this.printed.has(message)) console.warn(`hookwright: ${message}`);
    this.printed.add(message);
  }
}
