/** The size of each library's minimal program. */
import { readdirSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { runInNewContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { BASELINE_FOLDER, esbuild } from './bundler.js';
import { minimalProgramOf } from './libraries.js';
import { BENCH, ROOT } from './packages.js';
import { type Measurement, OURS } from './suite.js';

const UNWANTED_FOLDER = /^(gameplay|internal|compute|transfer|debug|react)[\\/]/;

function bundled(library: string, minify: boolean): string {
  return esbuild(new URL(minimalProgramOf(library), BENCH), minify ? ['--minify'] : []);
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
  const baseline = process.env[BASELINE_FOLDER];
  const source = new URL('.build/src/', baseline ? pathToFileURL(baseline) : ROOT);
  const files = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.js'));
  const namesIn = (unwanted: boolean): string[] =>
    files
      .filter((file) => UNWANTED_FOLDER.test(file) === unwanted)
      .flatMap((file) => topLevelNames(readFileSync(new URL(file, source), 'utf8')));
  const program = readFileSync(new URL(minimalProgramOf(OURS), BENCH), 'utf8');
  const allowed = new Set([...namesIn(false), ...topLevelNames(program)]);
  const unwanted = new Set(namesIn(true).filter((name) => !allowed.has(name)));
  const kept = topLevelNames(bundled(OURS, false));
  if (!unwanted.has('App') || !kept.includes('World')) throw new Error('App or World is not where this check looks.');
  return kept.filter((name) => unwanted.has(name));
}
