// The same game as plain objects. A model is plain data, so that to carry it is `structuredClone`.
import { REACH } from './game.js';

export function createModel() {
  return {
    units: new Map(),
    pairs: [],
    nextId: 0,
    state: 'day',
    next: undefined,
    entered: false,
    steps: 0,
    hits: [],
    unread: [],
  };
}

export function spawn(model, handle, more = {}) {
  const unit = { team: 0, points: 0, x: 0, y: 0, senses: [0, 0, 0], carried: 0, carriers: 0, ...more };
  model.units.set(model.nextId, Object.assign(unit, { id: model.nextId++, handle, children: [] }));
  return unit;
}

export function unlink(model, unit) {
  const siblings = model.units.get(unit.parent)?.children;
  siblings?.splice(siblings.indexOf(unit.id), 1);
  unit.parent = undefined;
}

export function link(model, unit, parent) {
  unlink(model, unit);
  unit.parent = parent.id;
  parent.children.push(unit.id);
}

/** The unit, and then its ancestors. */
export function lineOf(model, unit) {
  return unit ? [unit, ...lineOf(model, model.units.get(unit.parent))] : [];
}

function total(model, { source, target, weight }, sign) {
  model.units.get(source).carried += sign * weight;
  model.units.get(target).carriers += sign;
}

export function disconnect(model, goes) {
  for (const held of model.pairs.filter(goes)) total(model, held, -1);
  model.pairs = model.pairs.filter((held) => !goes(held));
}

export function connect(model, source, weight, target) {
  let held = model.pairs.find((each) => each.source === source && each.target === target);
  if (held) total(model, held, -1);
  else {
    held = { source, target };
    model.pairs.push(held);
  }
  total(model, Object.assign(held, { weight }), 1);
}

export function despawn(model, unit) {
  if (!model.units.has(unit.id)) return;
  for (const child of [...unit.children]) despawn(model, model.units.get(child));
  disconnect(model, ({ source, target }) => source === unit.id || target === unit.id);
  unlink(model, unit);
  model.units.delete(unit.id);
}

/** `childrenOf` gives the handles of a copy's children. What is copied keeps its totals, and the rest are added to. */
export function clone(model, root, handle, childrenOf) {
  const copies = new Map();
  const copyTree = (unit, own, parent) => {
    const copy = spawn(model, own, { ...structuredClone(unit), parent: undefined });
    copies.set(unit.id, copy);
    const handles = childrenOf(own);
    for (const [k, child] of unit.children.entries()) copyTree(model.units.get(child), handles[k], copy);
    if (parent) link(model, copy, parent);
  };
  copyTree(root, handle, model.units.get(root.parent));
  for (const copy of copies.values()) copy.friend = copies.get(copy.friend)?.id ?? copy.friend;
  for (const { source, target, weight } of model.pairs.filter((held) => copies.has(held.source))) {
    model.pairs.push({ source: copies.get(source).id, target: copies.get(target)?.id ?? target, weight });
    if (!copies.has(target)) model.units.get(target).carriers++;
  }
}

export const isNear = (unit, x, y) => Math.hypot(unit.x - x, unit.y - y) <= REACH;

/** `heralds` are the handles of what the `enter` stages spawned. */
export function step(model, heralds) {
  const all = () => [...model.units.values()];
  if (!model.entered) spawn(model, heralds.shift(), { scope: model.state });
  model.entered = true;
  if (model.next !== undefined && model.next !== model.state) {
    for (const unit of all()) if (unit.scope === model.state) despawn(model, unit);
    model.state = model.next;
    spawn(model, heralds.shift(), { scope: model.state });
  }
  model.next = undefined;

  const active = all().filter((unit) => !unit.disabled);
  for (const unit of active) {
    const neighbours = active.filter((other) => other !== unit && isNear(other, unit.x, unit.y));
    unit.senses = [unit.children.length, neighbours.length, model.units.get(unit.parent)?.x ?? 0];
  }
  for (const unit of active) [unit.x, unit.y] = [unit.y, unit.senses[1]];
  for (const unit of active.filter((each) => each.burning && --each.points < 0)) despawn(model, unit);
  model.steps++;
  model.hits.push(...model.unread.splice(0));
}

/** What a client has of it, given which units its peer is shown, and their replicas. Totals are the server's. */
export function seenOf(model, isShown, localOf) {
  const seen = structuredClone(model);
  for (const unit of model.units.values()) if (!lineOf(model, unit).every(isShown)) seen.units.delete(unit.id);
  seen.pairs = seen.pairs.filter(({ source, target }) => seen.units.has(source) && seen.units.has(target));
  for (const unit of seen.units.values()) {
    unit.handle = localOf(unit.handle);
    unit.children = unit.children.filter((child) => seen.units.has(child));
  }
  return seen;
}
