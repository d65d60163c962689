import {
  bundle,
  ChildOf,
  Children,
  component,
  draft,
  event,
  f64,
  i32,
  NO_ENTITY,
  related,
  str,
  u16,
  World,
} from 'hookwright';
import { PHASES } from '../support/worlds.js';
import { BACKLINK, LINK, PLAIN_COMPONENTS } from './model.js';

const C4 = component('C4', { v: u16 });
const C3 = component('C3', { v: f64 }, { requires: [C4({ v: 44 })], immutable: true });
const C2 = component('C2', { v: i32 }, { requires: [C3({ v: 33 })] });
const C1 = component('C1', { label: str, v: f64 });
const C0 = component('C0', { v: i32 }, { requires: [C1({ v: 11 })] });
export const TYPES = [C0, C1, C2, C3, C4, ChildOf, Children];
const Ping = event('Ping', {}, { bubbles: ChildOf });

/** A real world behind the model's interface. */
export class Subject {
  handles = [];
  warnings = 0;

  /** A component whose bit is not in `heard` gets no hook and no observer, so the paths with no listener run too. */
  constructor(options, heard, listener) {
    const world = new World({ ...options, onWarning: () => this.warnings++ });
    this.world = world;
    const hear =
      (who, phase, type) =>
      (_, { entity }) =>
        listener(who, phase, type, this.idOf(entity));
    for (const [type, definition] of TYPES.entries()) {
      world.columns(definition);
      if (!(heard & (1 << type))) continue;
      for (const [, phase, on] of PHASES) {
        if (type < PLAIN_COMPONENTS) world.registerHooks(definition, { [phase]: hear('H', phase, type) });
        world.observe(on(definition), hear('O', phase, type));
      }
    }
    world.observe(Ping, hear('O', 'event', 0));
  }

  get nextId() {
    return this.handles.length;
  }

  /** A direct spawn's hooks run before it returns, so its handle is numbered wherever it first shows. */
  idOf(entity) {
    if (entity === NO_ENTITY) return -1;
    if (!this.handles.includes(entity)) this.handles[this.handles.indexOf(undefined)] = entity;
    return this.handles.indexOf(entity);
  }

  handleOf(id) {
    return this.handles[id] ?? NO_ENTITY;
  }

  read(id, type) {
    if (!this.world.has(this.handleOf(id), TYPES[type])) return undefined;
    const values = this.world.get(this.handleOf(id), TYPES[type]);
    return type === BACKLINK ? 1 : type === LINK ? this.idOf(values.target) : values.v;
  }

  childrenOf(id) {
    return this.read(id, BACKLINK) ? related(this.world, this.handleOf(id), Children).map((e) => this.idOf(e)) : [];
  }

  /** Values, drafts and bundles, by turns. */
  partsOf(parts) {
    return parts.map(([type, v]) => {
      const values = type === LINK ? { target: this.handleOf(v) } : { v };
      const part = v % 2 ? Object.assign(draft(TYPES[type]), values) : TYPES[type](values);
      return v % 3 ? part : bundle(part);
    });
  }

  perform(on, [kind, first, second]) {
    if (kind === 'spawn') this.spawn(on, this.partsOf(first));
    else if (kind === 'spawnBatch') this.spawnBatch(first, bundle(...this.partsOf(second)));
    else if (kind === 'remove') on.remove(this.handleOf(first), ...second.map((type) => TYPES[type]));
    else if (kind === 'despawn') on.despawn(this.handleOf(first));
    else if (kind === 'despawnAll') on.despawnAll(second === undefined ? undefined : on.query(TYPES[second]));
    else if (kind === 'trigger') on.trigger(Ping, this.handleOf(first));
    else if (kind === 'flush') on.flush();
    else on[kind](this.handleOf(first), ...this.partsOf(second));
  }

  spawn(on, parts) {
    const id = this.handles.push(undefined) - 1;
    try {
      this.handles[id] = on.spawn(...parts);
    } catch (error) {
      if (error.code === 'WORLD_FULL') this.handles.pop();
      throw error;
    }
  }

  spawnBatch(count, part) {
    this.world.spawnBatch(count, part, (_slot, _k, entity) => void this.handles.push(entity));
  }

  enqueue(operation) {
    this.perform(this.world.commands, operation);
  }

  call(operation) {
    try {
      this.perform(this.world, operation);
      return [undefined, 0];
    } catch (error) {
      if (!['CALLBACK_FAILED', 'BUBBLE_CYCLE'].includes(error.code)) throw error;
      return [error.code, error.errors.length];
    }
  }
}
