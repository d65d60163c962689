import { Branded, requireName, throwBadArgument } from '../../core/errors.js';
import { throwSystemForStage } from './errors.js';
import { SystemDefinition } from './system.js';

declare const brand: unique symbol;

/** A list of systems in each app. `stage()` makes one. */
export interface Stage {
  readonly [brand]: 'Stage';
  readonly name: string;
}

/** What a `Stage` is at run time. */
export class StageDefinition extends Branded {
  constructor(
    readonly name: string,
    /** The state machine of an `enter` or an `exit` stage. */
    readonly machine: object | null = null,
  ) {
    super();
  }
}

export function stageDefinitionOf(given: unknown): StageDefinition {
  if (!(given instanceof StageDefinition)) {
    if (given instanceof SystemDefinition) throwSystemForStage(given.name);
    throwBadArgument('The stage', 'PreUpdate, FixedUpdate, Update, PostUpdate, or from `stage()` or a state', given);
  }
  return given;
}

/** Defines a stage that runs only by `app.runStage`. */
export function stage(name: string): Stage {
  requireName(name);
  return new StageDefinition(name) as unknown as Stage;
}

export const PreUpdate: Stage = /* @__PURE__ */ stage('PreUpdate');
/** Runs zero or more times a frame, `fixedHz` times per second of game time. */
export const FixedUpdate: Stage = /* @__PURE__ */ stage('FixedUpdate');
export const Update: Stage = /* @__PURE__ */ stage('Update');
export const PostUpdate: Stage = /* @__PURE__ */ stage('PostUpdate');
