/** Bundles each library's minimal program with the esbuild in bench/peers. */
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { runInNewContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { minimalProgramOf, PEERS_FOLDER, ROOT } from './libraries.js';
import { type Measurement, OURS } from './suite.js';

interface Esbuild {
  buildSync(options: object): { outputFiles: { text: string }[] };
}

const UNWANTED_FOLDER = /^(app|relations|simd|debug|parallel|snapshot)[\\/]/;

function bundled(library: string, minify: boolean): string {
  const esbuild: Esbuild = createRequire(PEERS_FOLDER)('esbuild');
  const entryPoints = [minimalProgramOf(library)];
  return esbuild.buildSync({ entryPoints, bundle: true, format: 'esm', minify, write: false }).outputFiles[0].text;
}

/** The bundle is run too, and the number that it prints is its checksum. */
export async function bundleMinimalProgram(library: string): Promise<Measurement> {
  const code = bundled(library, true);
  const printed: number[] = [];
  runInNewContext(code, { structuredClone, console: { log: (value: number) => printed.push(value) } });
  if (printed.length !== 1) throw new Error(`The minimal program printed ${printed.length} values, not one.`);
  return { value: gzipSync(code, { level: 9 }).length, checksum: printed[0] };
}

function topLevelNames(code: string): string[] {
  return [...code.matchAll(/^(?:export )?(?:async )?(?:function\*?|class|const|let|var) ([\w$]+)/gm)].map(
    ([, name]) => name,
  );
}

/**
 * The core is built as one module, so a bundler cannot say which source files it kept. This looks in the bundle for
 * the top-level names that only the unwanted folders of the compiled source declare.
 */
export function strayNames(): string[] {
  const source = new URL('.build/src/', ROOT);
  const files = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.js'));
  const namesIn = (unwanted: boolean): string[] =>
    files
      .filter((file) => UNWANTED_FOLDER.test(file) === unwanted)
      .flatMap((file) => topLevelNames(readFileSync(new URL(file, source), 'utf8')));
  const allowed = new Set([...namesIn(false), ...topLevelNames(readFileSync(minimalProgramOf(OURS), 'utf8'))]);
  const unwanted = new Set(namesIn(true).filter((name) => !allowed.has(name)));
  const kept = topLevelNames(bundled(OURS, false));
  if (!unwanted.has('App') || !kept.includes('World')) throw new Error('App or World is not where this check looks.');
  return kept.filter((name) => unwanted.has(name));
}
