/**
 * The naive model, with pairs, clones, inboxes, `reorder` and a save and load. A pair entity has no number: its id is
 * an object that knows its ends, and prints as `source>target`.
 */
import { BACKLINK, LINK, Model, Refusal } from './model.js';

export const PAIR = 7;
export const SIDES = ['source', 'target'];
export const INBOX_LIMIT = 4;
/** What each inbox hears: a phase and a component. */
export const INBOXES = [
  ['onRemove', 3],
  ['onInsert', PAIR],
  ['event', 0],
];

export class GameplayModel extends Model {
  /** In the order in which they were made. */
  pairs = [];
  dying = undefined;

  constructor({ capacity, inboxes }, listener) {
    super(capacity, listener);
    this.inboxes = inboxes ? INBOXES.map(() => ({ entries: [], warned: false })) : [];
  }

  pairOf(source, target) {
    return this.pairs.find((pair) => pair.source === source && pair.target === target);
  }

  pairsOf(id, side) {
    return this.entities.has(id) ? this.pairs.filter((pair) => pair[side] === id && !pair.cutFrom.has(side)) : [];
  }

  countPairs(value) {
    return this.pairs.filter((pair) => this.read(pair, PAIR) === value).length;
  }

  call(operation) {
    const [kind, source, , target] = operation;
    if (kind === 'connect' && !(this.entities.has(source) && this.entities.has(target)))
      throw new Refusal('DEAD_ENTITY');
    return super.call(operation);
  }

  enqueue(operation) {
    const [kind, source, value, target] = operation;
    if (kind === 'disconnect') this.queue.push(() => this.disconnect(source, value, target));
    else if (kind === 'connect') this.queue.push(() => this.connectInTurn(source, value, target));
    else super.enqueue(operation);
  }

  connectInTurn(source, value, target) {
    try {
      if (this.entities.has(source) && this.entities.has(target)) this.connect(source, value, target);
      else this.warnings++;
    } catch (error) {
      this.code = error.code;
    }
  }

  connect(source, value, target) {
    if (!this.pairOf(source, target)) this.demandRoom(1);
    this.insert(this.pairOf(source, target) ?? this.addPair(source, target), [[PAIR, value]]);
  }

  addPair(source, target) {
    const pair = { source, target, cutFrom: new Set(), toString: () => `${source}>${target}` };
    this.pairs.push(pair);
    this.entities.set(pair, new Map());
    return pair;
  }

  disconnect(source, _, target) {
    this.despawn(this.pairOf(source, target));
  }

  /** Removes one of a pair's three components: its own, or a link. */
  breakPair(source, which, target) {
    const pair = this.pairOf(source, target);
    if (pair && which === 0) this.remove(pair, [PAIR]);
    this.queue.push(() => this.despawn(pair));
  }

  removeBacklink(id, side) {
    for (const pair of this.pairsOf(id, SIDES[side])) {
      pair.cutFrom.add(SIDES[side]);
      this.queue.push(() => this.despawn(pair));
    }
  }

  remove(id, types) {
    super.remove(id, types);
    if (types.includes(PAIR)) this.pairs = this.pairs.filter((pair) => pair !== id);
  }

  despawn(id) {
    this.dying = id;
    super.despawn(id);
    this.dying = undefined;
  }

  fire(order, phase, types, id) {
    for (const who of order) {
      for (const type of types) {
        if (type === PAIR) this.notify(who, phase, type, id);
        else super.fire(who, phase, [type], id);
      }
    }
    if (phase === 'onReplace' && id === this.dying) for (const side of [0, 1]) this.removeBacklink(id, side);
  }

  notify(who, phase, type, id) {
    super.notify(who, phase, type, id);
    if (who === 'O' && phase !== 'event') this.post(phase, type, `${id}=${this.read(id, type)}`);
  }

  trigger(id) {
    this.post('event', 0, `${id}`);
    super.trigger(id);
  }

  post(phase, type, entry) {
    const inbox = this.inboxes[INBOXES.findIndex((heard) => heard[0] === phase && heard[1] === type)];
    if (!inbox || inbox.entries.push(entry) <= INBOX_LIMIT) return;
    inbox.entries.shift();
    if (!inbox.warned) this.warnings++;
    inbox.warned = true;
  }

  readInboxes() {
    for (const inbox of this.inboxes) inbox.warned = false;
    return this.inboxes.map(({ entries }) => entries.splice(0));
  }

  descendantsOf(id) {
    return this.childrenOf(id).flatMap((child) => [child, ...this.descendantsOf(child)]);
  }

  /** Moves `id` ahead of its sibling at `place`, or last if there is none. */
  reorder(id, place) {
    const parent = this.read(id, LINK);
    const before = this.childrenOf(parent)[place];
    if (parent === undefined || before === id) return;
    const others = this.childrenOf(parent).filter((child) => child !== id);
    this.children.set(parent, others.toSpliced(before === undefined ? others.length : others.indexOf(before), 0, id));
  }

  clone(root) {
    if (!this.entities.has(root)) throw new Refusal('DEAD_ENTITY');
    const originals = [root, ...this.descendantsOf(root)];
    const pairs = this.pairs.filter(({ source }) => originals.includes(source));
    this.demandRoom(originals.length + pairs.length);
    const copies = new Map(originals.map((id) => [id, this.nextId++]));
    const copyOf = (id) => copies.get(id) ?? id;
    for (const pair of pairs) copies.set(pair, this.addPair(copyOf(pair.source), copyOf(pair.target)));
    for (const [id, copy] of copies) {
      const held = new Map(this.entities.get(id));
      this.entities.set(copy, held);
      if (held.has(LINK)) held.set(LINK, copyOf(held.get(LINK)));
      if (held.has(LINK)) this.children.set(held.get(LINK), [...this.childrenOf(held.get(LINK)), copy]);
    }
    for (const copy of copies.values()) this.announce(copy, ['onAdd', 'onInsert']);
  }

  /** A load that replaces the world with its own save changes nothing but handles, and every callback runs. */
  reload() {
    for (const id of this.entities.keys())
      this.announce(id, ['onDespawn', 'onReplace', 'onRemove', 'onAdd', 'onInsert']);
  }

  announce(id, phases) {
    for (const phase of phases) {
      for (const type of this.entities.get(id).keys()) {
        for (const who of type === LINK || type === BACKLINK ? 'O' : 'HO') this.notify(who, phase, type, id);
      }
    }
  }
}
