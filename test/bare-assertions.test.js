// Node words the message of an assertion that has none from its call, which must read the same in every run.
import path from 'node:path';
import t from 'tap';
import { locate } from '../dist/index.js';
import { lacksNode, nodeFolder } from './support/packages.js';
import { project } from './support/project.js';

const CALLS = [
  't.assert.ok(list(3)[0] > 2)',
  't.assert.ok(list(3).every((n) => n > 2))',
  't.assert.ok(\n    list(3)[0] > 2,\n  )',
  'assert.ok(list(3)[0] > 2)',
  'assert.ok(list(3).every((n) => n > 2 && n < 9))',
  'assert((list(3)[0] > 2 || list(3)[0] > 3))',
  'assert(\n    list(3)[0] > 2\n  )',
  'assert.strict(list(3).every((n) => n > 2))',
];
const tests = [
  ...CALLS.map((call, i) => `test("${i}", (t) => {\n  ${call};\n});`),
  `test("${CALLS.length}", () => ${CALLS[4]});`,
];

for (const major of [20, 22]) {
  t.test(`each has its own words and a slice, on Node ${major} or later`, { skip: lacksNode(major) }, async (t) => {
    const cwd = project({
      'list.js': 'exports.list = (n) => (n > 2 ? [1] : [5]);',
      'a.test.js': [
        'const { test } = require("node:test"), assert = require("node:assert"), { list } = require("./list.js");',
        ...tests,
      ],
    });
    const command = [path.join(nodeFolder(major), 'node'), '--test'];
    const { failures } = await locate({ cwd, command, rerun: false, values: false, output: 'ignore' });
    t.same(
      failures.map(({ message, sliced }) => [message.split('falsy value:')[1].trim(), sliced]),
      [...CALLS, CALLS[4]].map((call) => [call, true]),
    );
  });
}
