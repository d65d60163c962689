import { readdirSync, readFileSync, rmSync } from 'node:fs';

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));
const optional = Object.keys(exports).flatMap((path) => path.match(/^\.\/(\w+)$/)?.[1] ?? []);
const isOptional = new RegExp(`[\\\\/]\\.build[\\\\/]src[\\\\/](${optional.join('|')})[\\\\/]`);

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

export default {
  input: {
    index: '.build/src/index.js',
    ...Object.fromEntries(optional.map((name) => [name, `.build/src/${name}/index.js`])),
  },
  external: ['react'],
  plugins: [removeOldChunks, readCompilerMaps],
  output: {
    dir: 'dist',
    format: 'es',
    sourcemap: true,
    sourcemapExcludeSources: true,
    chunkFileNames: '[name].js',
    minifyInternalExports: false,
    // One module for the whole core: V8 calls within a module faster than across two.
    manualChunks: (id) => (isOptional.test(id) || /src[\\/]index\.js$/.test(id) ? undefined : 'core'),
  },
  onwarn(warning) {
    throw new Error(warning.message);
  },
};
