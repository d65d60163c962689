import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

/** Writes the `.js` files of these pages of the manual where Colyseus resolves. A later page's replace an earlier one's. */
export function writeListings(name: string, ...pages: string[]): string {
  const folder = join(ROOT, 'examples/arena/dist/manual', name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const page of pages) {
    const text = readFileSync(join(ROOT, 'docs', `${page}.md`), 'utf8');
    for (const [, code, file] of text.matchAll(/^```js\n(\/\/ file: (\S+)[\s\S]*?)^```/gm)) {
      writeFileSync(join(folder, file), code);
    }
  }
  return folder;
}
