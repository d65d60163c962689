import { readdirSync, rmSync } from 'node:fs';

const optional = ['simd', 'parallel', 'snapshot', 'debug'];
const isOptional = new RegExp(`[\\\\/]\\.build[\\\\/]src[\\\\/](${optional.join('|')})[\\\\/]`);

const removeOldChunks = {
  name: 'remove-old-chunks',
  renderStart() {
    for (const file of readdirSync('dist')) if (file.endsWith('.js')) rmSync(`dist/${file}`);
  },
};

/**
 * V8 inlines no function, however short, at a call that was seldom reached while its caller warmed up, and a browser
 * then boxes the word that is passed. So each call of `lowestBit` becomes its body.
 */
const expandLowestBit = {
  name: 'expand-lowest-bit',
  transform(code) {
    const expanded = code.replace(/\blowestBit\(([\w.[\]]+)\)/g, '(Math.clz32($1 & -$1) ^ 31)');
    if (expanded.includes('lowestBit(')) this.error('Pass `lowestBit` a variable or an element of an array');
    return expanded;
  },
};

/**
 * V8 inlines up to a budget, in whatever order functions grow hot, so a general path can take the room that a short
 * one needs. It has no hint against that, but never inlines more than 460 bytes of bytecode. So a function marked
 * `@noinline` gets that much, in a branch that is never taken.
 */
function functionText(code, node, comments) {
  const first = node.params[0]?.name;
  const ballast = comments.includes('@noinline') ? `\n    if (${first} === undefined) ${first}${'._'.repeat(92)};` : '';
  return code.slice(node.start, node.body.start + 1) + ballast + code.slice(node.body.start + 1, node.end);
}

/**
 * V8 treats a module's binding as a constant only if it is a `const` and is not exported. Any other is loaded and
 * checked at each use, even where the function that it names is inlined. So this turns each function declaration into
 * a `const`, hoisted as it was, and exports aliases.
 */
const constantBindings = {
  name: 'constant-bindings',
  renderChunk(code, chunk) {
    if (chunk.name !== 'core') return null;
    const hoisted = [];
    let rest = '';
    let done = 0;
    for (const node of this.parse(code).body) {
      const text = code.slice(done, node.end);
      const comments = code.slice(done, node.start);
      done = node.end;
      if (node.type === 'FunctionDeclaration') {
        hoisted.push(`${comments}const ${node.id.name} = ${functionText(code, node, comments)};`);
      } else if (node.type === 'ExportNamedDeclaration' && node.declaration === null) {
        const names = node.specifiers.map(({ local, exported }) => [local.name, exported.name]);
        rest += names.map(([local, name]) => `\nconst $${name} = ${local};`).join('');
        rest += `\nexport { ${names.map(([, name]) => `$${name} as ${name}`).join(', ')} };\n`;
      } else {
        rest += text;
      }
    }
    return hoisted.join('') + rest;
  },
};

export default {
  input: {
    index: '.build/src/index.js',
    ...Object.fromEntries(optional.map((name) => [name, `.build/src/${name}/index.js`])),
  },
  plugins: [removeOldChunks, expandLowestBit, constantBindings],
  output: {
    dir: 'dist',
    format: 'es',
    chunkFileNames: '[name].js',
    minifyInternalExports: false,
    // One module for the whole core: V8 calls within a module faster than across two.
    manualChunks: (id) => (isOptional.test(id) || /src[\\/]index\.js$/.test(id) ? undefined : 'core'),
  },
  onwarn(warning) {
    throw new Error(warning.message);
  },
};
