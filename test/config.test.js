// Options in package.json, and the examples of `--help`.
import t from 'tap';
import { EXAMPLES } from '../dist/cli/examples.js';
import { project, whyslice } from './support/project.js';
import { SLOW } from './support/thorough.js';

t.jobs = 2;

const configured = (whyslice) =>
  project({
    'package.json': `\ufeff${JSON.stringify({ name: 'shop', whyslice }, null, 2).replaceAll('\n', '\r\n')}`,
    'a.js': [
      'const b = require("./b.js");',
      'const c = require("./c.js");',
      'const sum = b + c;',
      'require("node:assert").equal(sum, 0);',
    ],
    'b.js': 'module.exports = 1;',
    'c.js': 'module.exports = 2;',
  });
const filesOf = ({ stdout }) => [...new Set(JSON.parse(stdout).lines.map(({ file }) => file))].sort();

t.test('options are shared or for one command, and flags come first', async (t) => {
  const cwd = configured({
    ...{ command: 'node a.js', exclude: 'b.js', format: 'json', 'value-budget': 10 },
    locate: { rerun: false, technique: ['dstar', 'ochiai'], level: 'file' },
  });
  t.same(filesOf(await whyslice(cwd, 'slice')), ['a.js', 'c.js']);
  t.same(filesOf(await whyslice(cwd, 'slice', '--exclude', 'c.js')), ['a.js'], 'a repeatable flag adds to the list');
  t.match(await whyslice(cwd, 'slice', '--format', 'text', 'c.js', '--at', 'c.js:1'), { status: 0, stdout: /^Why/ });
  const { level, rankings } = JSON.parse((await whyslice(cwd, 'locate')).stdout);
  t.same([level, Object.keys(rankings)], ['file', ['combined', 'dstar', 'ochiai']]);
});

t.test('a wrong option is told with its line', SLOW, async (t) => {
  for (const [config, message] of [
    [{ budjet: 1 }, /no option `budjet`\n +at package.json:4:5[^]*Did you mean `budget`/],
    [{ locate: { narrate: true } }, /no option `narrate`\n +at package.json:5/],
    [{ locate: { noRerun: true } }, /Did you mean `rerun`/],
    [{ locate: { budget: -1 } }, /-1 is no valid `budget`[^]*above 0/],
    [{ level: 'line' }, /no valid `level`[^]*statement, function, file/],
    [{ strict: 'yes' }, /Give `true` or `false`/],
    [{ include: [{}] }, /wrong type/],
    [{ command: 'npm run build && npm test' }, /No shell reads/],
    [{ locate: true }, /is a command/],
  ])
    t.match(await whyslice(configured(config), 'locate'), { status: 2, stderr: message }, JSON.stringify(config));
  t.match(await whyslice(configured({ budjet: 1 }), 'locate', '--help'), { status: 0 });
});

t.test('every command has examples, with flags that it takes', SLOW, async (t) => {
  const cwd = project({});
  const overview = (await whyslice(cwd, '--help')).stdout;
  const commands = [...overview.matchAll(/^ {2}(\w+) \[options\]/gm)].map(([, name]) => name);
  t.same(['whyslice', ...commands].sort(), Object.keys(EXAMPLES).sort());
  const calls = Object.values(EXAMPLES).flatMap((examples) => examples.map(([call]) => call));
  for (const name of commands) {
    const [options, examples] = (await whyslice(cwd, name, '--help')).stdout.split('Examples:');
    t.match(examples, `whyslice ${name}`);
    const flags = calls
      .filter((call) => call.startsWith(name))
      .flatMap((call) => call.split(' -- ')[0].match(/(?<= )--?[a-z][\w-]*/g) ?? []);
    t.same(
      flags.filter((flag) => !new RegExp(` ${flag} `).test(options)),
      [],
      name,
    );
  }
});
