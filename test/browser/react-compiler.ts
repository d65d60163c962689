import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

/** Has the React Compiler and React Three Fiber, which no example needs. */
export const TOOLS = fileURLToPath(new URL('./tools/', import.meta.url));
const require = createRequire(TOOLS);

/** A Vite plugin. `compiled` gets the name of each file in which the compiler has cached something. */
export function reactCompiler(compiled = new Set()) {
  return {
    name: 'react-compiler',
    enforce: 'pre',
    config: () => ({ optimizeDeps: { include: ['react/compiler-runtime'] } }),
    transform(source, filename) {
      if (!/\.[jt]sx$/.test(filename)) return null;
      const { code } = require('@babel/core').transformSync(source, {
        filename,
        configFile: false,
        babelrc: false,
        parserOpts: { plugins: ['typescript', 'jsx'] },
        plugins: [require('babel-plugin-react-compiler')],
      });
      if (code.includes('react/compiler-runtime')) compiled.add(filename.split('/').at(-1));
      return code;
    },
  };
}
