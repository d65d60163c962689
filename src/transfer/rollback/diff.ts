import type { Entity } from '../../core/api/entity.js';
import { Copy, capture, HOLE, isSame, putBack } from '../../core/plain/copy.js';
import { Form } from '../../core/plain/objects.js';
import { NO_ENTITY } from '../../core/schema/entity.js';
import { ABSENT } from './resources.js';
import type { Frame, Subject } from './subject.js';
import { Role, type Rows, type Table } from './table.js';

/** One way in which two checkpoints differ. */
export interface Mismatch {
  /** NO_ENTITY for a resource, or for the state of the App. */
  entity: Entity;
  /** The name of a component or a resource or an inbox, or 'App'. Empty if the slot itself differs. */
  component: string;
  /** Empty if only one side has the component: `ours` and `theirs` then say which. */
  field: string;
  ours: unknown;
  theirs: unknown;
}

type Report = (field: string, ours: unknown, theirs: unknown) => void;

/** Components in the order of the options, then resources, the App, and last the slots, whose differences follow from those. */
export function mismatches({ listed, resources, simulation }: Subject, ours: Frame, theirs: Frame): Mismatch[] {
  const found: Mismatch[] = [];
  const about =
    (entity: Entity, component: string): Report =>
    (field, ours, theirs) =>
      found.push({ entity, component, field, ours, theirs });
  const end = Math.max(ours.handles.top, theirs.handles.top) << 5;
  for (const table of listed) {
    const sides = [ours, theirs].map((frame) => new Side(frame, table));
    for (let slot = 0; slot < end; slot++) {
      const [here, there] = sides.map(({ rows }) => rows.members.has(slot));
      if (!here && !there) continue;
      const report = about((here ? ours : theirs).handles.at(slot), table.name);
      if (here !== there) report('', here, there);
      else if (table.role === Role.Simulated) compareRow(table, sides, slot, report);
    }
  }
  resources.forEach(({ name }, i) => {
    compareData('', ours.resources[i], theirs.resources[i], about(NO_ENTITY, name));
  });
  for (const owner of simulation.owners.filter(({ hash, isRequired }) => hash || isRequired)) {
    const [here, there] = [ours, theirs]
      .map(({ owners }) => owners.of(owner))
      .map((kept) => kept && owner.encode?.(kept));
    compareData('', capture(here, null, null), capture(there, null, null), about(NO_ENTITY, owner.label));
  }
  for (let slot = 0; slot < end; slot++) {
    const [here, there] = [ours, theirs].map(({ handles }) => handles.describe(slot));
    if (here !== there) about(ours.handles.at(slot) || theirs.handles.at(slot), '')(`slot ${slot}`, here, there);
  }
  return found;
}

/** One table in one of the two frames. */
class Side {
  readonly rows: Rows;
  readonly numbers: ArrayLike<number>[];

  constructor(
    readonly frame: Frame,
    table: Table,
  ) {
    this.rows = frame.rows[table.index];
    this.numbers = table.columns.map((column, i) => column.typed(this.rows.blocks[i]));
  }
}

function compareRow(
  { fieldNames, columns, objects, links, store }: Table,
  sides: Side[],
  slot: number,
  report: Report,
): void {
  const compare = (field: string, read: (side: Side, row: number) => unknown): void => {
    const [ours, theirs] = sides.map((side) => read(side, side.rows.members.rowOf(slot)));
    compareData(field, ours, theirs, report);
  };
  for (const { name, type } of store.definition.fields) {
    const i = fieldNames.indexOf(name);
    for (let k = 0; i >= 0 && k < columns[i].stride; k++) {
      compare(type.length > 0 ? `${name}[${k}]` : name, ({ numbers }, row) => {
        const number = numbers[i][row * columns[i].stride + k];
        return type.isBool && number < 2 ? number === 1 : number;
      });
    }
  }
  objects.forEach(({ name, isString, copier }, i) => {
    if (isString || copier !== null) compare(name, ({ rows }, row) => (isString ? rows.objects : rows.copies)[i][row]);
  });
  if (links === null) return;
  compare('next in link order', ({ frame }) => frame.at(frame.read(links.lists.next, slot)));
}

/** Goes down as far as both sides have the same shape. */
function compareData(path: string, ours: unknown, theirs: unknown, report: Report): void {
  if (isSame(ours, theirs)) return;
  if (!(ours instanceof Copy && theirs instanceof Copy && haveSameShape(ours, theirs))) {
    const [here, there] = [ours, theirs].map((one) =>
      one === ABSENT || one === HOLE ? undefined : putBack(one, true),
    );
    report(path, here, there);
    return;
  }
  const [here, there] = [ours.array ?? ours.values, theirs.array ?? theirs.values];
  for (let i = 0; i < here.length; i++) {
    const step = ours.form === Form.Object ? `${path === '' ? '' : '.'}${ours.keys[i]}` : `[${i}]`;
    compareData(path + step, here[i], there[i], report);
  }
}

function haveSameShape(ours: Copy, theirs: Copy): boolean {
  if (ours.form !== theirs.form || (ours.array ?? ours.values).length !== (theirs.array ?? theirs.values).length)
    return false;
  return ours.keys.every((key, i) => key === theirs.keys[i]);
}
