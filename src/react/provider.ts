import { createContext, createElement, type ReactElement, type ReactNode, useContext, useEffect, useMemo } from 'react';
import { type Core, coreOf } from '../internal/core.js';
import type { World } from '../internal/react.js';
import { throwNoProvider } from './errors.js';
import { subscriptions } from './subscriptions.js';

export interface Provided {
  readonly core: Core;
  /** What the hooks read on a server, and while they hydrate. */
  readonly initial: Core;
}

const CoreContext = /* @__PURE__ */ createContext<Provided | null>(null);

interface Props {
  world: World;
  /** A world that stays as the server rendered it. With one, `world` may run while React hydrates. */
  initial?: World;
  children?: ReactNode;
}

/** Gives the hooks below it their world, and looks for changes once per animation frame. */
export function WorldProvider({ world, initial = world, children }: Props): ReactElement {
  const value = useMemo(() => ({ core: coreOf(world), initial: coreOf(initial) }), [world, initial]);
  const { core } = value;
  useEffect(() => (typeof requestAnimationFrame === 'function' ? subscriptions.of(core).follow() : undefined), [core]);
  return createElement(CoreContext.Provider, { value }, children);
}

export function useProvided(hook: string): Provided {
  return useContext(CoreContext) ?? throwNoProvider(hook);
}

/** The nearest provider's world, for event handlers and effects to change. */
export function useWorld(): World {
  return useProvided('useWorld').core.world as World;
}
