export { type Codec, type Coder, codec, type LoadContext } from '../shared/codec.js';
export { partFromJSON } from './from-json.js';
export type { JSONOptions } from './json-options.js';
export { load } from './load.js';
export type { Migration, MigrationContext, SnapshotOptions } from './options.js';
export { save } from './save.js';
export { entityToJSON } from './to-json.js';
export { Transient } from './transient.js';
