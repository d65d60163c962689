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
  onEnter,
  related,
  str,
  u16,
  World,
} from 'hookwright';
import { PHASES, tags } from '../support/worlds.js';
import { BACKLINK, LINK, PLAIN_COMPONENTS, REQUIRED } from './model.js';

const C4 = component('C4', { v: u16 });
const C3 = component('C3', { v: f64 }, { requires: [C4({ v: 44 })], immutable: true });
const C2 = component('C2', { v: i32 }, { requires: [C3({ v: 33 })] });
const C1 = component('C1', { label: str, v: f64 });
const C0 = component('C0', { v: i32 }, { requires: [C1({ v: 11 })] });
export const TYPES = [C0, C1, C2, C3, C4, ChildOf, Children];
const PADDING = tags(1024);
export const Ping = event('Ping', {}, { bubbles: ChildOf });

/** A real world behind the model's interface. */
export class Subject {
  handles = [];
  warnings = 0;
  reused = new Map();

  /**
   * A component whose bit is not in `heard` gets no hook and no observer, so the paths with no listener run too.
   * `firstId` is the id of the first component. With `general`, a transition observer closes the short ways.
   */
  constructor({ heard, firstId, general, ...options }, listener) {
    const world = new World({ ...options, onWarning: () => this.warnings++ });
    this.world = world;
    this.heard = heard;
    for (const tag of PADDING.slice(0, firstId)) world.columns(tag);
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
    if (general) world.observe(onEnter(...TYPES), () => {});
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

  reuse(key, make) {
    if (!this.reused.has(key)) this.reused.set(key, make());
    return this.reused.get(key);
  }

  /** Values, drafts and bundles, by turns. Callbacks write to the same drafts as the call that they interrupt. */
  partsOf(parts) {
    const values = parts.map(([type, v]) => (type === LINK ? { target: this.handleOf(v) } : { v }));
    const drafts = parts.map(([type], k) =>
      Object.assign(
        this.reuse(`${type} at ${k}`, () => draft(TYPES[type])),
        values[k],
      ),
    );
    if (parts[0]?.[1] % 5 === 4) return [this.reuse(`${parts.map(([type]) => type)}`, () => bundle(...drafts))];
    return parts.map(([type, v], k) => {
      const part = v % 2 ? drafts[k] : TYPES[type](values[k]);
      return v % 3 ? part : bundle(part);
    });
  }

  perform(on, [kind, first, second]) {
    if (kind === 'spawn') this.spawn(on, this.partsOf(first));
    else if (kind === 'spawnBatch') this.spawnBatch(first, second);
    else if (kind === 'remove') on.remove(this.handleOf(first), ...second.map((type) => TYPES[type]));
    else if (kind === 'despawn') on.despawn(this.handleOf(first));
    else if (kind === 'despawnAll') on.despawnAll(...(second === undefined ? [] : [on.query(TYPES[second])]));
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

  /** A batch with no callback needs no `init` to number its entities, and may then go a word at a time. */
  spawnBatch(count, parts) {
    const { world, handles } = this;
    const part = bundle(...this.partsOf(parts));
    const types = parts.flatMap(([type]) => [type, ...(REQUIRED[type] ?? []).map(([required]) => required)]);
    if (types.some((type) => type === LINK || this.heard & (1 << type))) {
      world.spawnBatch(count, part, (_slot, _k, entity) => void handles.push(entity));
      return;
    }
    const before = Array.from({ length: world.capacity }, (_, slot) => world.entityAt(slot));
    world.spawnBatch(count, part);
    for (const [slot, was] of before.entries()) if (world.entityAt(slot) !== was) handles.push(world.entityAt(slot));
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
