import {
  ChildOf,
  Children,
  clone,
  connect,
  disconnect,
  draft,
  eachDescendant,
  eachPair,
  inbox,
  indexBy,
  NO_ENTITY,
  onEnter,
  onExit,
  onInsert,
  onRemove,
  pair,
  pairOf,
  related,
  reorder,
  u8,
} from 'hookwright';
import { load, save } from 'hookwright/snapshot';
import { PHASES } from '../support/worlds.js';
import { INBOX_LIMIT, PAIR } from './gameplay-model.js';
import { BACKLINK } from './model.js';
import { Ping, Subject, TYPES } from './subject.js';

export const Holds = pair('Holds', { v: u8 }, { immutable: true });
const holds = draft(Holds);
const SAVED = { components: [...TYPES.slice(0, BACKLINK), Holds] };

/** A real world behind the interface of `GameplayModel`. */
export class GameplaySubject extends Subject {
  /** By handle: the ends of each pair that has been seen, and the ids of entities that a load has replaced. */
  ends = new Map();
  former = new Map();
  /** While a clone or a load runs, its new handles have no ids yet. */
  isRewriting = false;
  fault = undefined;

  constructor({ inboxes, ...options }, listener) {
    super({ ...options, onError: (error) => this.report(error) }, listener);
    const { world } = this;
    const hear =
      (who, phase) =>
      (_, { entity }) =>
        listener(who, phase, PAIR, this.idOf(entity));
    for (const type of [Holds, Holds.source, Holds.outgoing, Holds.target, Holds.incoming]) world.columns(type);
    for (const [, phase, on] of options.heard & (1 << PAIR) ? PHASES : []) {
      world.registerHooks(Holds, { [phase]: hear('H', phase) });
      world.observe(on(Holds), hear('O', phase));
    }
    for (const on of options.general ? [onEnter, onExit] : []) {
      for (const type of [Holds.source, Holds.incoming]) world.observe(on(type), () => {});
    }
    const heard = inboxes ? [onRemove(TYPES[3]), onInsert(Holds), Ping] : [];
    if (inboxes) world.observe(onInsert(Holds), (_, { entity }) => this.noteEnds(entity));
    this.inboxes = heard.map((on) => inbox(world, on, { limit: INBOX_LIMIT }));
    this.byValue = indexBy(world, Holds, 'v');
  }

  report(error) {
    this.fault = error;
  }

  noteEnds(entity) {
    const { world } = this;
    if (!world.has(entity, Holds)) return;
    this.ends.set(
      entity,
      [Holds.source, Holds.target].map((link) => world.get(entity, link).target),
    );
  }

  idOf(entity) {
    this.noteEnds(entity);
    if (this.isRewriting) return { toString: () => `${this.idOf(entity)}` };
    if (!this.ends.has(entity)) return this.former.get(entity) ?? super.idOf(entity);
    const [source, target] = this.ends.get(entity).map((end) => this.idOf(end));
    return { source, target, toString: () => `${source}>${target}` };
  }

  handleOf(id) {
    return typeof id === 'object' ? this.findPair(id.source, id.target) : super.handleOf(id);
  }

  findPair(source, target) {
    return pairOf(this.world, this.handleOf(source), Holds, this.handleOf(target));
  }

  read(id, type) {
    if (type !== PAIR) return super.read(id, type);
    return this.world.has(this.handleOf(id), Holds) ? this.world.get(this.handleOf(id), Holds).v : undefined;
  }

  pairsOf(id, side) {
    const found = [];
    const backlink = side === 'source' ? Holds.outgoing : Holds.incoming;
    eachPair(this.world, this.handleOf(id), backlink, (_, entity) => found.push(this.idOf(entity)));
    return found;
  }

  countPairs(value) {
    return this.byValue.count(value);
  }

  subtree(root) {
    const found = [root];
    eachDescendant(this.world, root, Children, (entity) => found.push(entity));
    return found;
  }

  descendantsOf(id) {
    return this.subtree(this.handleOf(id))
      .slice(1)
      .map((entity) => this.idOf(entity));
  }

  readInboxes() {
    return this.inboxes.map((box) => {
      const entries = [];
      box.each((entity, { v }) => entries.push(`${this.idOf(entity)}${v === undefined ? '' : `=${v}`}`));
      return entries;
    });
  }

  perform(on, operation) {
    const { world } = this;
    const [kind, id, value, other] = operation;
    if (kind === 'connect') {
      connect(
        on,
        this.handleOf(id),
        value % 2 ? Object.assign(holds, { v: value }) : Holds({ v: value }),
        this.handleOf(other),
      );
    } else if (kind === 'disconnect') disconnect(on, this.handleOf(id), Holds, this.handleOf(other));
    else if (kind === 'breakPair')
      this.removeIfAlive(this.findPair(id, other), [Holds, Holds.source, Holds.target][value]);
    else if (kind === 'removeBacklink') this.removeIfAlive(this.handleOf(id), [Holds.outgoing, Holds.incoming][value]);
    else if (kind === 'reorder') this.reorder(this.handleOf(id), value);
    else if (kind === 'clone') this.handles.push(...this.subtree(this.rewrite(() => clone(world, this.handleOf(id)))));
    else if (kind === 'reload') this.reload();
    else super.perform(on, operation);
  }

  removeIfAlive(entity, type) {
    if (this.world.isAlive(entity)) this.world.remove(entity, type);
  }

  reorder(entity, place) {
    const { world } = this;
    if (!world.has(entity, ChildOf)) return;
    reorder(world, entity, ChildOf, related(world, world.get(entity, ChildOf).target, Children)[place] ?? NO_ENTITY);
  }

  reload() {
    const bytes = save(this.world, SAVED);
    const loaded = this.rewrite(() => load(this.world, bytes, { ...SAVED, replace: true }));
    for (const [id, handle] of this.handles.entries()) this.former.set(handle, id);
    this.handles = this.handles.map((handle) => loaded.get(handle) ?? handle);
  }

  rewrite(run) {
    this.isRewriting = true;
    try {
      return run();
    } finally {
      this.isRewriting = false;
    }
  }

  call(operation) {
    this.fault = undefined;
    this.perform(this.world, operation);
    return [this.fault?.code, this.fault?.errors.length ?? 0];
  }
}
