export { useComponent, useObserver, useQuery, useRelated, useResource } from './hooks.js';
export { useWorld, WorldProvider } from './provider.js';
export { refresh } from './subscriptions.js';
