import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));
/** Each entry point's name, and its compiled module, which lies as its types do. */
const input = Object.fromEntries(
  Object.entries(exports)
    .filter(([, { types }]) => types)
    .map(([path, { types }]) => [path.slice(2) || 'index', types.replace(/dist\/types(.*)\.d\.ts/, '.build/src$1.js')]),
);
const isCore = /[\\/]\.build[\\/]src[\\/](core|gameplay|internal)[\\/]/;

const removeOldChunks = {
  name: 'remove-old-chunks',
  renderStart() {
    for (const file of readdirSync('dist')) if (/\.js(\.map)?$/.test(file)) rmSync(`dist/${file}`);
  },
};

/** So that the maps lead back to `src`, which ships beside them. */
const readCompilerMaps = {
  name: 'read-compiler-maps',
  load: (id) => ({ code: readFileSync(id, 'utf8'), map: readFileSync(`${id}.map`, 'utf8') }),
};

/**
 * No example lists hookwright, so that one that is shipped or copied uses the copy installed above it. Here they find
 * this link. A junction needs no privilege on Windows.
 */
const linkForExamples = {
  name: 'link-for-examples',
  writeBundle() {
    const link = 'examples/node_modules/hookwright';
    mkdirSync('examples/node_modules', { recursive: true });
    if (!lstatSync(link, { throwIfNoEntry: false })) symlinkSync('../..', link, 'junction');
  },
};

export default {
  input,
  external: ['react'],
  plugins: [removeOldChunks, readCompilerMaps, linkForExamples],
  output: {
    dir: 'dist',
    format: 'es',
    sourcemap: true,
    sourcemapExcludeSources: true,
    chunkFileNames: '[name].js',
    // Marks the hooks as the browser's, for React Server Components.
    banner: ({ name }) => (name === 'react' ? "'use client';" : ''),
    minifyInternalExports: false,
    // One module for the whole core: V8 calls within a module faster than across two.
    manualChunks: (id) => (isCore.test(id) ? 'core' : undefined),
  },
  onwarn(warning) {
    throw new Error(warning.message);
  },
};
