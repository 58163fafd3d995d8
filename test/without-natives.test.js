// Under a Node that lacks V8's runtime functions, the tracer stamps no object. The playground's tests run all cases that way.
import t from 'tap';
import { casesIn, marksOf, mismatches, NO_MISMATCH } from './support/cases.js';
import { CLI, node, start } from './support/project.js';
import { SLOW } from './support/thorough.js';

const without = (cwd, ...args) => start(cwd, [CLI, ...args], { WHYSLICE_NATIVES: 'off' }).ended;
const named = (kind, pattern) => casesIn(kind).filter(({ name }) => pattern.test(name));

for (const { name, entry, files, stage } of named('slices', /^(boundary-(stream|mock)|proxy-set|typed-array-views)/))
  t.test(name, SLOW, async (t) => {
    const marks = marksOf(files);
    const { place, expression } = marks.find(({ sign }) => sign === '?');
    const { stdout } = await without(stage(), 'slice', entry, '--at', `${place}:${expression}`, '--format', 'json');
    t.same(mismatches(marks, JSON.parse(stdout)), NO_MISMATCH);
  });

// An ordinary symbol in the place of a private one would show in both of these.
for (const { name, entry, stage } of named('transparent', /^(no-shadow-properties|proxy-trap-order)/))
  t.test(name, SLOW, async (t) => {
    const cwd = stage();
    t.equal((await without(cwd, 'run', entry, '--strict')).stdout, (await node(cwd, entry)).stdout);
  });
