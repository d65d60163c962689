import type { Component } from '../../core/api/component.js';
import type { EventType } from '../../core/api/event.js';
import type { NoFields } from '../../core/api/fields.js';
import { Branded, requireInteger, requireOptions, requireOwn, throwBadArgument } from '../../core/errors.js';
import { component, type Definition } from '../../core/schema/component.js';
import { Kind } from '../../core/schema/fields.js';
import type { Shape, ShapeField } from '../../core/schema/shape.js';
import { definitionOf, eventValue } from '../../core/schema/value.js';
import { type PairType, pairTypeOf, type Relation, relationOf } from '../../internal/data.js';
import type { DispatchedEvent } from '../../internal/replication.js';
import { type Codec, CodecDefinition, sentCodec } from '../shared/codec.js';
import { throwMissingCodec } from './errors.js';
import { FORMAT } from './format.js';

declare const brand: unique symbol;

/** On the client, a tag on the replicas that its peer owns, and on what it has predicted. */
export const Owned: Component<NoFields, true> = /* @__PURE__ */ component('Owned');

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
}

/** A field that is sent. */
export interface FieldSpec extends ShapeField {
  /** Its place among the fields of its component. */
  readonly index: number;
  readonly isReference: boolean;
  /** 0 unless it is quantized. */
  readonly step: number;
  readonly codec: CodecDefinition | null;
}

/** A component that is sent. */
export interface TableSpec {
  readonly definition: Definition;
  /** All but the `ref` fields that each end makes for itself. */
  readonly fields: readonly FieldSpec[];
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
  /** Whether it bubbles along a link that is sent. Each of its hops is then sent too. */
  readonly sendsHops: boolean;
}

export function isFloat({ type }: ShapeField): boolean {
  return type.kind <= Kind.F64;
}

export function listOf<T>(option: string, given: readonly T[] = []): T[] {
  if (!Array.isArray(given)) throwBadArgument(`\`${option}\``, 'an array', given);
  return [...new Set<T>(given)];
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
    requireOptions(options, ['version', 'components', 'quantize', 'ownerOnly', 'predicted', 'events', 'codecs']);
    requireInteger('`version`', options.version, 0, 0xffffffff);
    this.version = options.version;
    const given = listOf('components', options.components ?? throwBadArgument('`components`', 'an array', undefined));
    const listed = new Set(given.map(principalOf));
    const ownerOnly = new Set(listOf('ownerOnly', options.ownerOnly).map((one) => listedOf('ownerOnly', one, listed)));
    const predicted = new Set(listOf('predicted', options.predicted).map((one) => predictedOf(one, listed)));
    if (listed.has(definitionOf(Owned))) throwBadArgument('`components`', 'without Owned, which is always sent', Owned);
    const steps = stepsOf(listOf('quantize', options.quantize), listed);
    const codecs = checkedCodecs(listOf('codecs', options.codecs));

    const addTable = (definition: Definition, isOwnerOnly: boolean): void => {
      this.tables.push({
        definition,
        fields: fieldsOf(definition, steps, codecs),
        relation: relationOf(definition),
        ownerOnly: isOwnerOnly,
        predicted: predicted.has(definition),
        wholeOnly:
          !definition.mutable &&
          definition.fields.some(({ type }) => type.kind === Kind.Ref || type.kind === Kind.Entity),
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
    this.events = listOf('events', options.events).map((type) => eventOf(type, listed));
    this.resources = codecs.filter(({ field }) => field === null).map(sentCodec);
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

/** A backlink stands for its link, and a part of a pair for its type. */
function principalOf(component: Component): Definition {
  const definition = definitionOf(component);
  return pairTypeOf(definition)?.definition ?? relationOf(definition)?.link ?? definition;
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
    for (const name of listOf('fields', entry.fields ?? throwBadArgument('`fields`', 'an array', undefined))) {
      const field = fields.find((one) => one.name === name && isFloat(one));
      if (field === undefined) throwBadArgument('A quantized field', `the name of an f32 or f64 of ${owner}`, name);
      if (steps.has(field)) throwBadArgument('The number of steps', `1 for ${owner}.${name}`, 2);
      steps.set(field, step);
    }
  }
  return steps;
}

function checkedCodecs(given: readonly unknown[]): CodecDefinition[] {
  const codecs: CodecDefinition[] = [];
  for (const codec of given) {
    if (!(codec instanceof CodecDefinition)) throwBadArgument('An entry of `codecs`', 'from `codec()`', codec);
    const { owner, field } = codec;
    if (codecs.some((one) => one.owner === owner && one.field === field)) {
      throwBadArgument('The number of codecs', `1 for ${owner.name}${field === null ? '' : `.${field}`}`, 2);
    }
    codecs.push(codec);
  }
  return codecs;
}

function fieldsOf(
  definition: Definition,
  steps: ReadonlyMap<ShapeField, number>,
  codecs: readonly CodecDefinition[],
): FieldSpec[] {
  return definition.fields.flatMap((field, index) => {
    const codec = codecs.find((one) => one.owner === definition && one.field === field.name) ?? null;
    if (field.type.kind !== Kind.Ref || codec !== null)
      return { ...field, index, isReference: field.type.kind === Kind.Entity, step: steps.get(field) ?? 0, codec };
    if (field.type.create !== undefined) return [];
    return throwMissingCodec(`${definition.name}.${field.name}`, 'Add a codec to `codecs`, or leave its component out');
  });
}

function eventOf(type: EventType, listed: ReadonlySet<Definition | null>): EventSpec {
  if (typeof type !== 'function') throwBadArgument('An entry of `events`', 'the bare type from `event()`', type);
  const definition = eventValue(type).event as DispatchedEvent;
  requireOwn(definition);
  const bare = definition.fields.find(({ type: { kind, create } }) => kind === Kind.Ref && create === undefined);
  if (bare !== undefined)
    throwMissingCodec(`${definition.name}.${bare.name}`, 'An event has no codecs: make the field a `str`');
  const references = definition.fields.filter((field) => field.type.kind === Kind.Entity).map(({ at }) => at);
  return { type, definition, references, sendsHops: listed.has(definition.bubbles) };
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
