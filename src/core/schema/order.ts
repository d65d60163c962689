/**
 * The order in which callbacks run, for every operation and on every path. Each step is one bit of a component's
 * flags, and dispatch takes the bits from the lowest up, so to change the order is to reorder this list.
 *
 * A step runs for every component of the operation before the next step starts.
 */
export const enum Step {
  // Departure, before anything is written: hooks are the last to leave.
  ExitObservers,
  AnyDespawnObservers,
  DespawnObservers,
  DespawnHook,
  ReplaceObservers,
  ReplaceHook,
  RemoveObservers,
  RemoveHook,
  // Arrival, once everything is written: hooks are the first to arrive.
  AddHook,
  AddObservers,
  InsertHook,
  InsertObservers,
  EnterObservers,
  Count,
}

/** Sets of steps, as bits. */
export const enum Steps {
  Despawn = (1 << Step.AnyDespawnObservers) | (1 << Step.DespawnObservers) | (1 << Step.DespawnHook),
  Replace = (1 << Step.ReplaceObservers) | (1 << Step.ReplaceHook),
  Remove = (1 << Step.RemoveObservers) | (1 << Step.RemoveHook),
  Add = (1 << Step.AddHook) | (1 << Step.AddObservers),
  Insert = (1 << Step.InsertHook) | (1 << Step.InsertObservers),
  Transitions = (1 << Step.ExitObservers) | (1 << Step.EnterObservers),
  /** Departure from an entity that lives on. */
  Departure = (1 << Step.ExitObservers) | Replace | Remove,
  Death = Departure | Despawn,
  Arrival = Add | Insert | (1 << Step.EnterObservers),
  Hooks = (1 << Step.AddHook) |
    (1 << Step.InsertHook) |
    (1 << Step.ReplaceHook) |
    (1 << Step.RemoveHook) |
    (1 << Step.DespawnHook),
}

export const HOOK_NAMES = ['onAdd', 'onInsert', 'onReplace', 'onRemove', 'onDespawn'] as const;
/** The step of each of `HOOK_NAMES`. */
export const HOOK_STEPS: readonly Step[] = [
  Step.AddHook,
  Step.InsertHook,
  Step.ReplaceHook,
  Step.RemoveHook,
  Step.DespawnHook,
];
