import type { Component, Part } from '../../../core/api/component.js';
import type { Entity } from '../../../core/api/entity.js';
import type { Columns, Schema, Values } from '../../../core/api/fields.js';
import { requireFunction, requireInteger, requireOptions, throwBadArgument } from '../../../core/errors.js';
import { throwNothingPredicted, throwSecond } from '../errors.js';
import { type Receiver, updateOf } from '../receive/receiver.js';
import { Inputs } from './inputs.js';
import { Replayer } from './replayer.js';

export interface PredictOptions<S extends Schema> {
  /** The fields of an input: no `str` or `ref`. */
  readonly input: S;
  /** Runs one input on the entities that have `Owned`, as the server does. The object is reused. */
  step(input: Readonly<Values<S>>): void;
  /** How many inputs may wait for the server. Default 128. */
  readonly limit?: number;
  /** The share of `error` that each input leaves. Default 0.8. */
  readonly smoothing?: number;
}

/** Runs a client's inputs ahead of the server, and again on top of each packet. */
export interface Prediction<S extends Schema> {
  /** Keeps a copy of the input, and runs `step`. The numbers rise. False if `limit` inputs wait: it then does neither. */
  advance(number: number, input: Readonly<Values<S>>): boolean;
  /** In `step`: whether this input has been run before. */
  readonly replaying: boolean;
  /** In `step`. A replay gets the same entity back with its predicted values as new, or NO_ENTITY if it has died. */
  spawn(...parts: Part[]): Entity;
  /**
   * What to add to each row when drawing, so that a correction is no jump. An `alpha` under 1 also goes that far from the
   * step before to the last. Each call refills the columns.
   */
  error<C extends Schema>(component: Component<C>, alpha?: number): Columns<C, false>;
  /** How many inputs the server has not acknowledged. */
  readonly pending: number;
  /** How many packets have changed a predicted value. */
  readonly corrections: number;
  /** Forgets the inputs and despawns what no replica has adopted, so that the numbers may start again. */
  reset(): void;
  /** As `reset`, for good. Harmless twice. */
  close(): void;
}

const MOST_INPUTS = 65_536;

/** Predicts the protocol's `predicted` components on the entities that a receiver's peer owns. */
export function predict<S extends Schema>(remote: Receiver, options: PredictOptions<S>): Prediction<S> {
  const update = updateOf(remote, 'predict');
  requireOptions(options, ['input', 'step', 'limit', 'smoothing']);
  const { input, step, limit = 128, smoothing = 0.8 } = options;
  requireFunction('`step`', step);
  requireInteger('`limit`', limit, 1, MOST_INPUTS);
  if (typeof smoothing !== 'number' || !(smoothing >= 0 && smoothing < 1))
    throwBadArgument('`smoothing`', 'from 0 up to less than 1', smoothing);
  if (update.owned.tables.length === 0) throwNothingPredicted();
  if (update.predictor !== null) throwSecond('prediction');
  const prediction = new Replayer<S>(update, new Inputs(input, limit), step, smoothing);
  update.predictor = prediction;
  return prediction;
}
