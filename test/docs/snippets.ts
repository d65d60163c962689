// Every ```ts or ```tsx block of the docs is a snippet. One that opens with `// file: name.ts` can import the other named
// blocks of its page. Each `main.ts` ends a program, made of the latest version of every file so far.
import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ROOT, TSC } from '../support/programs.js';

const isMain = (name) => /^main\.tsx?$/.test(basename(name));

/** A page's programs, each as `{ title, files, entry, code, runs }`. `files` maps paths to text, and has `entry`. */
export function programsOf({ path, text }) {
  const programs = [];
  const named = new Map();
  let latest = null;
  for (const [index, [, kind, noRun, code]] of [...text.matchAll(/^```(tsx?)( no-run)?\n([\s\S]*?)^```/gm)].entries()) {
    const name = code.match(/^\/\/ file: (\S+)/)?.[1];
    const folder = join(basename(path, '.md'), `block-${index + 1}`);
    const program = (files, entry) => ({
      title: `${path}, block ${index + 1}`,
      folder,
      files,
      entry,
      code,
      runs: !noRun,
    });
    if (name === undefined) {
      programs.push(program(new Map([[`main.${kind}`, code]]), `main.${kind}`));
      continue;
    }
    named.set(name, code);
    latest = program(new Map(named), name);
    if (isMain(name)) programs.push(latest);
  }
  // Files after the last main.ts are only type-checked.
  if (latest !== null && !isMain(latest.entry)) programs.push({ ...latest, runs: false });
  return programs;
}

/** Type-checks programs against the built package, and gives each an `output`: the path of its compiled entry. */
export function compile(programs, name) {
  const root = join(ROOT, '.build', name);
  rmSync(root, { recursive: true, force: true });
  for (const program of programs) {
    for (const [path, code] of program.files) {
      const file = join(root, program.folder, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, code);
    }
    program.output = join(root, program.folder, program.entry.replace(/\.tsx?$/, '.js'));
  }
  const compilerOptions = {
    strict: true,
    target: 'es2022',
    module: 'nodenext',
    jsx: 'react-jsx',
    types: ['node'],
    skipLibCheck: true,
  };
  writeFileSync(join(root, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  return spawnSync(process.execPath, [TSC, '-p', root], { encoding: 'utf8' });
}
