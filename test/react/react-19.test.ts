import assert from 'node:assert/strict';
import { version } from 'react';
import { test } from 'uvu';
import './hooks.js';
import './rows.js';

test('this is React 19', () => assert.match(version, /^19\./));

test.run();
