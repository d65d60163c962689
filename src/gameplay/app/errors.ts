import { EcsError, show } from '../../core/errors.js';

const MAX_NAMED = 20;

export function throwSystemCycle(names: readonly string[]): never {
  const more = names.length - MAX_NAMED;
  const shown = more > 1 ? [...names.slice(0, MAX_NAMED / 2), `${more} more`, ...names.slice(-MAX_NAMED / 2)] : names;
  throw new EcsError(
    'SYSTEM_CYCLE',
    `These systems must each run after the next: ${shown.join(', ')}. Remove a \`before\` or an \`after\`.`,
  );
}

export function throwAppBusy(call: string, remedy: string): never {
  throw new EcsError('APP_BUSY', `Cannot call ${call}: the app is already running. ${remedy}.`);
}

export function throwStageBusy(call: string, stage: string): never {
  throw new EcsError('APP_BUSY', `Cannot call ${call}: ${stage} is already running. Call it from another stage.`);
}

export function throwSystemForStage(system: string): never {
  throw new EcsError(
    'BAD_ARGUMENT',
    `The stage must come first, as in \`addSystems(Update, move)\`, but got the system ${show(system)}.`,
  );
}

export function throwNoSingleSystem(name: string, count: number): never {
  const remedy = count === 0 ? 'Use `addSystems` for a new one' : 'Give each a name of its own';
  throw new EcsError(
    'BAD_ARGUMENT',
    `Cannot call app.replaceSystem: the app has ${count} systems named ${show(name)}, and needs one. ${remedy}.`,
  );
}

export function lateMachine(machine: string): EcsError {
  return new EcsError(
    'BAD_VALUE',
    `Cannot change ${machine}: the timeline's checkpoints lack it. Pass it to \`addStates\` before the first checkpoint.`,
  );
}

export function runawayStates(machine: string, value: string): EcsError {
  return new EcsError(
    'RUNAWAY_STATES',
    `Changes of ${machine} kept causing more changes, so it stays at ${show(value)}. Give its enter and exit systems a condition to stop.`,
  );
}

export function runawayScope(machine: string, value: string): EcsError {
  return new EcsError(
    'RUNAWAY_STATES',
    `Despawning the entities scoped to ${show(value)} of ${machine} kept spawning more. Give those callbacks a condition to stop.`,
  );
}
