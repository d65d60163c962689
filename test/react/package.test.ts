import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import { BYTES_PER_OPERATION_LIMIT as LIMIT } from '../allocation/measure.js';
import { ROOT, runNode } from '../support/programs.js';

test('a refresh of 500 rows that have not changed makes no garbage, and renders nothing', () => {
  const { bytes, quiet, written } = JSON.parse(runNode('test/react/quiet.js'));
  assert.deepEqual([quiet, written], [500, 501]);
  assert.ok(bytes < LIMIT, `${bytes} bytes per refresh`);
});

test('no other entry point imports React', () => {
  const imports = (file) => /from ['"](react|.*\/react\.js)/.test(readFileSync(join(ROOT, 'dist', file), 'utf8'));
  assert.deepEqual(
    readdirSync(join(ROOT, 'dist')).filter((file) => file.endsWith('.js') && imports(file)),
    ['react.js'],
  );
});

test('the hooks are marked as a client module, and nothing else is', () => {
  const isClient = (file) => readFileSync(join(ROOT, 'dist', file), 'utf8').startsWith("'use client';");
  assert.deepEqual(
    readdirSync(join(ROOT, 'dist')).filter((file) => file.endsWith('.js') && isClient(file)),
    ['react.js'],
  );
});

test.run();
