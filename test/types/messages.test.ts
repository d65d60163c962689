import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import { ROOT, TSC } from '../support/programs.js';

const PRELUDE = `import * as ecs from 'hookwright'; const world = new ecs.World(); const e = world.spawn();
const Health = ecs.component('Health', { points: ecs.f32 }); const Cell = ecs.component('Cell', { at: ecs.f32 }, { immutable: true });`;

const MISTAKES = [
  ['type A = ecs.Values<typeof Health>;', 'write Values<typeof Health.schema>'],
  ['type B = ecs.Columns<typeof Health>;', 'write Columns<typeof Health.schema>'],
  ['type C = ecs.DraftValues<typeof Health>;', 'write DraftValues<typeof Health.schema>'],
  ['world.set(e, Cell, { at: 1 });', 'changes only by insert'],
  ['world.observe(Health, () => {});', 'such as onAdd(Health)'],
  ['world.spawn(ecs.Children);', 'insert its link on the other entity'],
  ['ecs.Disabled({ x: 1 });', "'x' does not exist"],
];

test("the compiler's error for each common mistake names the remedy", () => {
  const folder = join(ROOT, '.build/type-messages');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'main.ts'), [PRELUDE, ...MISTAKES.map(([code]) => code)].join('\n'));
  const compilerOptions = { strict: true, noEmit: true, target: 'es2022', module: 'nodenext', types: [] };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  const { stdout } = spawnSync(process.execPath, [TSC, '-p', folder], { encoding: 'utf8' });
  const errors = stdout.split(/^(?=\S)/m);
  assert.equal(errors.length, MISTAKES.length, stdout);
  for (const [k, [, remedy]] of MISTAKES.entries()) assert.ok(errors[k].includes(remedy), errors[k]);
});

test.run();
