import { createContext, createElement, type ReactElement, type ReactNode, useContext, useEffect } from 'react';
import { type Core, coreOf } from '../internal/core.js';
import type { World } from '../internal/react.js';
import { throwNoProvider } from './errors.js';
import { subscriptions } from './subscriptions.js';

const CoreContext = /* @__PURE__ */ createContext<Core | null>(null);

/** Gives the hooks below it their world, and looks for changes once per animation frame. */
export function WorldProvider({ world, children }: { world: World; children?: ReactNode }): ReactElement {
  const core = coreOf(world);
  useEffect(() => (typeof requestAnimationFrame === 'function' ? subscriptions.of(core).follow() : undefined), [core]);
  return createElement(CoreContext.Provider, { value: core }, children);
}

export function useCore(hook: string): Core {
  return useContext(CoreContext) ?? throwNoProvider(hook);
}

/** The nearest provider's world, for event handlers and effects to change. */
export function useWorld(): World {
  return useCore('useWorld').world as World;
}
