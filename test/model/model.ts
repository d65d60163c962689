/**
 * A naive ECS of Maps, closures and recursion, which follows the documented rules and shares no code with `src`.
 * Entities are numbered in the order in which they were asked for. A part is `[component, value]`, and components
 * are numbered in the order in which the world meets them.
 */
export const PLAIN_COMPONENTS = 5;
export const LINK = 5;
export const BACKLINK = 6;
/** Each component's requirements as parts, at any depth, in the order in which they are added. */
export const REQUIRED = {
  0: [[1, 11]],
  2: [
    [4, 44],
    [3, 33],
  ],
  3: [[4, 44]],
};

export class Refusal extends Error {
  constructor(readonly code) {
    super(code);
  }
}

export class Model {
  entities = new Map();
  children = new Map();
  reserved = new Set();
  queue = [];
  nextId = 0;
  failures = 0;
  code = undefined;
  warnings = 0;

  /** `listener(who, phase, component, id)` stands for every hook and observer. */
  constructor(
    readonly capacity,
    readonly listener,
  ) {}

  read(id, type) {
    return type === BACKLINK ? (this.entities.get(id)?.has(type) ? 1 : undefined) : this.entities.get(id)?.get(type);
  }

  childrenOf(id) {
    return this.children.get(id) ?? [];
  }

  /** Makes a direct call. Returns the code of its error, if any, and how many callbacks threw. */
  call([kind, ...args]) {
    this.failures = 0;
    this.code = undefined;
    if (['insert', 'insertIfNew', 'remove'].includes(kind) && !this.entities.has(args[0])) {
      throw new Refusal('DEAD_ENTITY');
    }
    if (kind === 'flush') this.runAll(this.queue.splice(0));
    else if (kind === 'spawn') this.settle(this.spawner(args[0]));
    else this.settle(() => this[kind](...args));
    return [this.code, this.failures];
  }

  enqueue([kind, ...args]) {
    const [id] = args;
    const warns = () => (kind === 'despawn' ? this.reserved.has(id) : kind !== 'trigger' && !this.entities.has(id));
    if (kind === 'spawn') this.queue.push(this.spawner(args[0]));
    else this.queue.push(() => (warns() ? this.warnings++ : this[kind](...args)));
  }

  /** Does `operation`, and then all that it queued, depth first. */
  settle(operation) {
    const outer = this.queue;
    const own = [];
    this.queue = own;
    try {
      operation();
    } finally {
      this.queue = outer;
    }
    this.runAll(own);
  }

  runAll(commands) {
    for (const command of commands) this.settle(command);
  }

  demandRoom(count) {
    if (this.entities.size + this.reserved.size + count > this.capacity) throw new Refusal('WORLD_FULL');
  }

  spawner(parts) {
    this.demandRoom(1);
    const id = this.nextId++;
    this.reserved.add(id);
    return () => {
      this.reserved.delete(id);
      this.entities.set(id, new Map());
      this.insert(id, parts);
    };
  }

  spawnBatch(count, parts) {
    this.demandRoom(count);
    const places = Array.from({ length: count }, () => Symbol());
    for (const place of places) this.reserved.add(place);
    for (const place of places) {
      this.reserved.delete(place);
      this.spawner(parts)();
    }
  }

  insert(id, parts, keepPresent = false) {
    const held = this.entities.get(id);
    const values = new Map(parts);
    const listed = [...values.keys()];
    for (const [type, value] of listed.flatMap((type) => REQUIRED[type] ?? [])) {
      if (!values.has(type) && !held.has(type)) values.set(type, value);
    }
    const fresh = [...values.keys()].filter((type) => !held.has(type));
    const present = keepPresent ? [] : listed.filter((type) => held.has(type));
    this.fire('OH', 'onReplace', present, id);
    for (const type of [...fresh, ...present]) held.set(type, values.get(type));
    this.fire('HO', 'onAdd', fresh, id);
    this.fire('HO', 'onInsert', [...fresh, ...present], id);
  }

  insertIfNew(id, parts) {
    this.insert(id, parts, true);
  }

  remove(id, types) {
    const held = this.entities.get(id);
    const present = [...new Set(types)].filter((type) => held?.has(type));
    this.fire('OH', 'onReplace', present, id);
    this.fire('OH', 'onRemove', present, id);
    for (const type of present) held.delete(type);
    if (present.includes(BACKLINK)) this.children.delete(id);
  }

  despawn(id) {
    if (!this.entities.has(id)) return;
    const types = [...this.entities.get(id).keys()].sort();
    this.fire('OH', 'onDespawn', types, id);
    this.remove(id, types);
    this.entities.delete(id);
  }

  despawnAll(idsInSlotOrder) {
    for (const id of idsInSlotOrder) this.despawn(id);
  }

  /** A link that closes a cycle stands until its turn in the queue, so an event can meet one. */
  trigger(id) {
    const visited = new Set();
    for (let hop = id; hop !== undefined; hop = this.read(hop, LINK)) {
      if (visited.has(hop)) {
        this.code = 'BUBBLE_CYCLE';
        return;
      }
      visited.add(hop);
      this.notify('O', 'event', 0, hop);
    }
  }

  fire(order, phase, types, id) {
    for (const who of order) {
      for (const type of types) {
        if (who === 'H' && type >= LINK) this.keepLinks(phase, type, id);
        else this.notify(who, phase, type, id);
      }
    }
  }

  notify(...call) {
    try {
      this.listener(...call);
    } catch {
      this.failures++;
      this.code ??= 'CALLBACK_FAILED';
    }
  }

  keepLinks(phase, type, id) {
    const target = this.read(id, LINK);
    if (type === LINK && phase === 'onInsert') this.startLink(id, target);
    if (type === LINK && phase === 'onReplace') this.unlink(id, target);
    if (type === BACKLINK && phase === 'onDespawn') {
      for (const child of this.childrenOf(id)) this.queue.push(() => this.despawn(child));
    }
    if (type === BACKLINK && phase === 'onReplace') {
      for (const child of this.childrenOf(id)) this.queue.push(() => this.remove(child, [LINK]));
    }
  }

  startLink(id, target) {
    const mayJoin = target !== id && (this.entities.has(target) || this.reserved.has(target));
    if (!mayJoin) this.warnings++;
    this.queue.push(() => (mayJoin ? this.link(id, target) : this.remove(id, [LINK])));
  }

  link(id, target) {
    if (this.read(id, LINK) !== target || this.childrenOf(target).includes(id)) return;
    if (!this.entities.has(target) || this.descends(target, id)) {
      this.warnings++;
      this.remove(id, [LINK]);
      return;
    }
    this.children.set(target, [...this.childrenOf(target), id]);
    if (!this.read(target, BACKLINK)) this.insert(target, [[BACKLINK, 1]]);
  }

  descends(id, ancestor) {
    return id === ancestor || this.childrenOf(ancestor).some((child) => this.descends(id, child));
  }

  unlink(id, target) {
    if (!this.read(target, BACKLINK)) return;
    this.children.set(
      target,
      this.childrenOf(target).filter((child) => child !== id),
    );
    if (this.childrenOf(target).length > 0) return;
    this.queue.push(() => this.childrenOf(target).length === 0 && this.remove(target, [BACKLINK]));
  }
}
