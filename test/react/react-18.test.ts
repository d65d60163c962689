import assert from 'node:assert/strict';
import { test } from 'uvu';
import './react-18/use.mjs';

const { version } = await import('react');
await import('./hooks.js');
await import('./rows.js');

test('this is React 18', () => assert.match(version, /^18\./));

test.run();
