export { type Codec, type Coder, codec, type LoadContext } from '../internal/codec.js';
export { load } from './load.js';
export type { Migration, MigrationContext, SnapshotOptions } from './options.js';
export { save } from './save.js';
