import assert from 'node:assert';
import { test } from 'node:test';
import { larger } from './larger.js';

for (const [x, y] of [[3, 1], [5, -4], [0, -4], [0, 7], [-1, 3]]) {
  test(`larger(${x}, ${y})`, () => assert.equal(larger(x, y), Math.max(x, y)));
}
