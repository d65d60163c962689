import type { Component } from '../../core/api/component.js';
import type { EventType } from '../../core/api/event.js';
import type { NoFields } from '../../core/api/fields.js';
import { Branded, requireInteger, requireOptions, requireOwn, throwBadArgument } from '../../core/errors.js';
import { isData } from '../../core/plain/objects.js';
import { component, type Definition } from '../../core/schema/component.js';
import type { Shape, ShapeField } from '../../core/schema/shape.js';
import { definitionOf, eventValue } from '../../core/schema/value.js';
import { type PairType, pairTypeOf, type Relation, relationOf } from '../../internal/data.js';
import type { DispatchedEvent } from '../../internal/replication.js';
import { attempt, type Codec, CodecDefinition, sentCodec } from '../shared/codec.js';
import { ByOwner, listOf, OWNED_TAG, principalOf } from '../shared/options.js';
import { throwMissingCodec } from './errors.js';
import { FORMAT } from './format.js';

declare const brand: unique symbol;

/** On the client, a tag on the replicas that its peer owns, and on what it has predicted. */
export const Owned: Component<NoFields, true> = /* @__PURE__ */ component(OWNED_TAG);

/** What a server and its clients agree on. One serves any number of senders and receivers. */
export interface Protocol {
  readonly [brand]: 'Protocol';
}

export interface ProtocolOptions {
  /** Raise it for a change that the other options do not show, such as what a codec writes. */
  readonly version: number;
  /** Components, links and pair types, in the same order at both ends. */
  readonly components: readonly Component[];
  /** `f32` and `f64` fields to send as whole multiples of a step. */
  readonly quantize?: readonly { component: Component; fields: readonly string[]; step: number }[];
  /** Those of `components` that a peer gets only on the entities that it owns. */
  readonly ownerOnly?: readonly Component[];
  /** Those of `components` that a client predicts on the entities that it owns. It gets them exactly. */
  readonly predicted?: readonly Component[];
  readonly events?: readonly EventType[];
  /** From `codec()` of hookwright/snapshot: one for each resource to replicate, and for each `ref` field to send. */
  readonly codecs?: readonly Codec[];
  /** `ref` fields of plain data, as 'Bag.items', that each end makes for itself. */
  readonly drop?: readonly string[];
}

/** A field that is sent. */
export interface FieldSpec extends ShapeField {
  /** Its place among the fields of its component. */
  readonly index: number;
  /** 0 unless it is quantized. */
  readonly step: number;
  readonly codec: CodecDefinition | null;
}

/** A `ref` with no codec that `drop` does not name, so that it may hold only what its `create` can make again. */
export interface UnsentRef {
  readonly path: string;
  readonly at: number;
  readonly create: () => unknown;
}

/** A component that is sent. */
export interface TableSpec {
  readonly definition: Definition;
  /** All but the `ref` fields that each end makes for itself. */
  readonly fields: readonly FieldSpec[];
  readonly indices: readonly number[];
  readonly unsent: readonly UnsentRef[];
  /** Set for a link. */
  readonly relation: Relation | null;
  readonly ownerOnly: boolean;
  readonly predicted: boolean;
  /** Whether a change sends every field, as it does for an immutable component that holds objects or entities. */
  readonly wholeOnly: boolean;
}

/** A pair type that is sent. Its tables are `table` for its own component, then its source link and its target link. */
export interface PairSpec {
  readonly type: PairType;
  readonly table: number;
  readonly ownerOnly: boolean;
}

export interface EventSpec {
  readonly type: EventType;
  readonly definition: DispatchedEvent;
  /** Where its `entityRef` fields are among its numbers. */
  readonly references: readonly number[];
  readonly unsent: readonly UnsentRef[];
  /** Whether it bubbles along a link that is sent. Each of its hops is then sent too. */
  readonly sendsHops: boolean;
}

/** What a `Protocol` is at run time. */
export class ProtocolDefinition extends Branded {
  readonly tables: TableSpec[] = [];
  readonly pairs: PairSpec[] = [];
  readonly events: EventSpec[];
  readonly resources: CodecDefinition[];
  readonly version: number;
  readonly hash: number;

  constructor(options: ProtocolOptions) {
    super();
    requireOptions(options, [
      'version',
      'components',
      'quantize',
      'ownerOnly',
      'predicted',
      'events',
      'codecs',
      'drop',
    ]);
    requireInteger('`version`', options.version, 0, 0xffffffff);
    this.version = options.version;
    const listed = new Set(listOf('components', options.components).map(principalOf));
    const drop = listOf('drop', options.drop ?? []);
    const ownerOnly = new Set(
      listOf('ownerOnly', options.ownerOnly ?? []).map((one) => listedOf('ownerOnly', one, listed)),
    );
    const predicted = new Set(listOf('predicted', options.predicted ?? []).map((one) => predictedOf(one, listed)));
    if (listed.has(definitionOf(Owned))) throwBadArgument('`components`', 'without Owned, which is always sent', Owned);
    const steps = stepsOf(listOf('quantize', options.quantize ?? []), listed);
    const codecs = new ByOwner('codec', options.codecs ?? [], CodecDefinition);

    const addTable = (definition: Definition, isOwnerOnly: boolean): void => {
      const fields = definition.fields
        .map((field, index) => ({
          ...field,
          index,
          step: steps.get(field) ?? 0,
          codec: codecs.find(definition, field.name),
        }))
        .filter(({ type, codec }) => !type.isRef || codec !== null);
      this.tables.push({
        definition,
        fields,
        indices: fields.map(({ index }) => index),
        unsent: unsentOf(definition, fields, drop),
        relation: relationOf(definition),
        ownerOnly: isOwnerOnly,
        predicted: predicted.has(definition),
        wholeOnly: !definition.mutable && definition.fields.some(({ type }) => type.isRef || type.isEntity),
      });
    };
    for (const definition of listed) {
      const type = pairTypeOf(definition);
      if (type !== null) {
        this.pairs.push({ type, table: this.tables.length, ownerOnly: ownerOnly.has(definition) });
        for (const part of [definition, type.source.link, type.target.link]) addTable(part, false);
      } else addTable(definition, ownerOnly.has(definition));
    }
    addTable(definitionOf(Owned), true);
    this.events = listOf('events', options.events ?? []).map((type) => eventOf(type, listed, drop));
    this.resources = codecs.resources.map(sentCodec);
    this.hash = hashOf(JSON.stringify(this.describe()));
  }

  /** All that both ends must have alike. */
  private describe(): unknown {
    const shapeOf = ({ name, fields }: Shape): unknown => [
      name,
      fields.map((one) => [one.name, one.type.kind, one.type.length, one.type.choices]),
    ];
    return [
      FORMAT,
      this.version,
      this.tables.map(({ definition, fields, relation, ownerOnly, predicted }) => [
        shapeOf(definition),
        [definition.mutable, relation?.linkedDespawn, ownerOnly, predicted],
        fields.map(({ index, step }) => [index, step]),
      ]),
      this.pairs.map(({ table, ownerOnly }) => [table, ownerOnly]),
      this.events.map(({ definition }) => shapeOf(definition)),
      this.resources.map(({ owner }) => owner.name),
    ];
  }
}

function listedOf(option: string, component: Component, listed: ReadonlySet<Definition>): Definition {
  const definition = principalOf(component);
  if (!listed.has(definition)) {
    throwBadArgument(`A component of \`${option}\``, 'one of `components`', component);
  }
  return definition;
}

function predictedOf(component: Component, listed: ReadonlySet<Definition>): Definition {
  const definition = listedOf('predicted', component, listed);
  if (!definition.mutable || definition.objectCount > 0 || pairTypeOf(definition) !== null) {
    throwBadArgument('A component of `predicted`', 'mutable, with no `str` or `ref`, and no pair', component);
  }
  return definition;
}

function stepsOf(
  entries: Required<ProtocolOptions>['quantize'],
  listed: ReadonlySet<Definition>,
): Map<ShapeField, number> {
  const steps = new Map<ShapeField, number>();
  for (const entry of entries) {
    requireOptions(entry, ['component', 'fields', 'step']);
    const { name: owner, fields } = listedOf('quantize', entry.component, listed);
    const { step } = entry;
    if (!Number.isFinite(step) || step <= 0) throwBadArgument(`The \`step\` of ${owner}`, 'a positive number', step);
    for (const name of listOf('fields', entry.fields)) {
      const field = fields.find((one) => one.name === name && one.type.isFloat);
      if (field === undefined) throwBadArgument('A quantized field', `the name of an f32 or f64 of ${owner}`, name);
      if (steps.has(field)) throwBadArgument('The number of steps', `1 for ${owner}.${name}`, 2);
      steps.set(field, step);
    }
  }
  return steps;
}

function unsentOf({ name: owner, fields }: Shape, sent: readonly ShapeField[], drop: readonly string[]): UnsentRef[] {
  return fields.flatMap(({ name, type, at }) => {
    if (!type.isRef || sent.some((one) => one.name === name)) return [];
    const path = `${owner}.${name}`;
    const create = type.create ?? throwMissingCodec(path, 'no `create`', 'give it a `create`');
    return drop.includes(path) ? [] : { path, at, create };
  });
}

/** Refuses a value that the client would lack. */
export function requireRemade({ path, create }: UnsentRef, value: unknown): void {
  const isLost = attempt(`\`create\` of ${path}`, () =>
    (value ?? null) === null ? create() !== value : isData(value, create),
  );
  if (isLost) throwMissingCodec(path, 'data that a client would lack', `add '${path}' to \`drop\``);
}

function eventOf(type: EventType, listed: ReadonlySet<Definition | null>, drop: readonly string[]): EventSpec {
  if (typeof type !== 'function') throwBadArgument('An entry of `events`', 'the bare type from `event()`', type);
  const definition = eventValue(type).event as DispatchedEvent;
  requireOwn(definition);
  const references = definition.fields.filter((field) => field.type.isEntity).map(({ at }) => at);
  return {
    type,
    definition,
    references,
    unsent: unsentOf(definition, [], drop),
    sendsHops: listed.has(definition.bubbles),
  };
}

/** FNV-1a, cut to a small integer. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash ^ (hash >>> 30)) & 0x3fffffff;
}

export function protocolOf(given: unknown): ProtocolDefinition {
  if (!(given instanceof ProtocolDefinition)) throwBadArgument('The protocol', 'from `protocol()`', given);
  return given;
}

/** Defines what is replicated, and how. The server and its clients each call it with the same options. */
export function protocol(options: ProtocolOptions): Protocol {
  return new ProtocolDefinition(options) as unknown as Protocol;
}
