// Runs a program on hookwright, through the public API alone. `oracle/src/steps.rs` and `callbacks.rs` are its twins.
import type { Component, Entity, EventContext, Observer, Part, World } from 'hookwright';
import { bundle, ChildOf, draft, NO_ENTITY, onAdd, onDespawn, onInsert, onRemove, onReplace } from 'hookwright';
import { audit } from 'hookwright/debug';
import type { Components, NUMBER, Numeric } from './definitions.js';
import { define, EVENT_TYPES } from './definitions.js';
import type { EventName, Kind, Phase, Program, Step, Who } from './program.js';
import { describe } from './program.js';
import { View } from './view.js';

const TRIGGERS = { Add: onAdd, Insert: onInsert, Replace: onReplace, Remove: onRemove, Despawn: onDespawn };

/** The entity that a callback is about, and the event that it may change. */
interface Scope {
  entity?: Entity;
  event?: EventContext<typeof NUMBER>;
}
interface Value {
  kind: Kind;
  fields?: { value: number } | { target: Entity };
}
interface PhaseContext {
  readonly entity: Entity;
  readonly component?: Component;
}

class Run {
  private readonly world: World;
  private readonly components: Components;
  private readonly view: View;
  private readonly observers: Observer[] = [];
  private readonly drafts = new Map<Kind, Part>();
  private fuel = 0;

  constructor(
    private readonly program: Program,
    private readonly trace: string[],
  ) {
    [this.world, this.components] = define(
      program,
      (hook) => (_, context) => this.hearPhase(`hook ${hook.on}`, context, hook.steps),
    );
    this.view = new View(this.world, this.components);
  }

  play(): void {
    for (const step of [...this.program.steps, { op: 'flush' } as Step]) {
      this.fuel = this.program.fuel;
      this.step(step, {});
      if (!step.queued && step.op !== 'observe' && step.op !== 'detach') this.trace.push(this.view.showWorld());
    }
    audit(this.world);
  }

  private find(who: Who, { entity }: Scope): Entity | undefined {
    if (typeof who === 'number') {
      const living = this.view.living();
      return who < 0 ? this.view.handles.at(who) : living[who % living.length];
    }
    if (who === 'this' || entity === undefined) return entity;
    return who === 'parent' ? this.view.targetOf(entity, ChildOf) : this.view.firstChild(entity);
  }

  private step(step: Step, scope: Scope): void {
    const entity = step.entity === undefined ? NO_ENTITY : this.find(step.entity, scope);
    if (entity === undefined) return;
    const words = [step.queued ? '  queue' : '  do', describe(step)];
    const values: Value[] = [];
    for (const { component: kind, value, target: who } of 'parts' in step ? step.parts : []) {
      if (who === undefined) {
        values.push({ kind, fields: value === undefined ? undefined : { value } });
        words.push(kind === 'Tag' ? kind : `${kind}:${value ?? 0}`);
        continue;
      }
      const target = this.find(who, scope);
      if (target === undefined) return;
      values.push({ kind, fields: { target } });
      words.push(`${kind}:${this.view.name(target)}`);
    }
    if (entity !== NO_ENTITY) words.push(`on ${this.view.show(entity)}`);
    this.trace.push(words.join(' '));

    const refused = entity !== NO_ENTITY && !this.world.isAlive(entity) && !step.queued && step.op !== 'despawn';
    if (!refused) this.call(step, entity, this.toParts(values), scope);
  }

  private toParts(values: Value[]): Part[] {
    const { partsAs } = this.program;
    const parts = values.map(({ kind, fields }) => {
      const component = this.components[kind];
      if (!fields) return component;
      if (partsAs !== 'drafts') return component(fields);
      // One draft for the whole run, so that a command that failed to copy its values would show.
      const reused = this.drafts.get(kind) ?? draft(component);
      this.drafts.set(kind, reused);
      return Object.assign(reused, fields);
    });
    return partsAs === 'bundles' && parts.length > 0 ? [bundle(...parts)] : parts;
  }

  private call(step: Step, entity: Entity, parts: Part[], scope: Scope): void {
    const { world, view, trace } = this;
    const api = step.queued ? world.commands : world;
    switch (step.op) {
      case 'spawn': {
        const spawned = api.spawn(...parts);
        trace.push(`  ${step.queued ? 'reserved' : 'spawned'} ${view.name(spawned)}`);
        break;
      }
      case 'spawnBatch':
        world.spawnBatch(step.count, bundle(...parts), (_slot, _k, spawned) => view.name(spawned));
        break;
      case 'insert':
      case 'insertIfNew':
        api[step.op](entity, ...parts);
        break;
      case 'remove':
        api.remove(entity, ...step.components.map((kind) => this.components[kind]));
        break;
      case 'despawn': {
        const found = api.despawn(entity);
        if (!step.queued) trace.push(`  despawned ${found}`);
        break;
      }
      case 'trigger':
        api.trigger(EVENT_TYPES[step.event]({ value: step.value }), entity === NO_ENTITY ? undefined : entity);
        break;
      case 'set': {
        const component = this.components[step.component] as Numeric;
        if (world.has(entity, component)) world.set(entity, component, { value: step.value });
        break;
      }
      case 'run':
        world.commands.run(() => {
          trace.push('run');
          for (const inner of step.steps) this.step(inner, { entity: scope.entity });
        });
        break;
      case 'flush':
        world.flush();
        break;
      case 'observe':
        this.observers.push(this.observe(step, entity === NO_ENTITY ? undefined : entity));
        break;
      case 'detach':
        this.observers[step.observer]?.detach();
        break;
      case 'bump':
        if (scope.event) scope.event.data.value++;
        break;
      case 'stop':
        scope.event?.stopPropagation();
    }
  }

  private observe({ on, components, steps }: Step & { op: 'observe' }, entity?: Entity): Observer {
    const scope = entity === undefined ? '' : `@${this.view.name(entity)}`;
    const title = `observer ${this.observers.length}/${components.length}${scope} ${on}`;
    if (on in EVENT_TYPES) {
      const type = EVENT_TYPES[on as EventName];
      return this.world.observe(type, (_, event) => this.hearEvent(title, event, steps), { entity });
    }
    const [first, ...more] = components.map((kind) => this.components[kind]);
    if (!first) {
      const hear = (_: unknown, context: PhaseContext) => this.hearPhase(title, { entity: context.entity }, steps);
      return this.world.observe(onDespawn(), hear, { entity });
    }
    const trigger = TRIGGERS[on as Phase](first, ...more);
    return this.world.observe(trigger, (_, context) => this.hearPhase(title, context, steps), { entity });
  }

  private hearPhase(title: string, { entity, component }: PhaseContext, steps: Step[]): void {
    const holders = component ? ` ${component.name}*${this.world.query(component).count()}` : '';
    this.trace.push(`${title}${holders} ${this.view.show(entity)} of ${this.world.entityCount}`);
    this.react(steps, { entity });
  }

  private hearEvent(title: string, event: EventContext<typeof NUMBER>, steps: Step[]): void {
    const entity = event.entity === NO_ENTITY ? undefined : event.entity;
    const place = entity === undefined ? '' : ` at ${this.view.show(entity)} from ${this.view.name(event.origin)}`;
    this.trace.push(`${title}:${event.data.value}${place}`);
    this.react(steps, { entity, event });
  }

  private react(steps: Step[], scope: Scope): void {
    if (steps.length === 0 || this.fuel === 0) return;
    this.fuel--;
    for (const step of steps) this.step(step, scope);
  }
}

/** The program's trace. Anything thrown becomes its last line, which Bevy's trace never has. */
export function interpret(program: Program): string[] {
  const trace: string[] = [];
  try {
    new Run(program, trace).play();
  } catch (error) {
    trace.push(`threw ${error}${error instanceof Error && error.cause ? ` (${error.cause})` : ''}`);
  }
  return trace;
}
