// The count of sites and the sweep go through a stream page by page. Here they are compared with plain walks.
import t from 'tap';
import { Closure } from '../dist/slicer/closure/backward.js';
import { COUNTED, FIRST_STEP } from '../dist/trace/format.js';
import { countSites } from '../dist/trace/site-counts.js';
import { Trace } from '../dist/trace/trace.js';
import { PAGE_WORDS } from '../dist/trace/words.js';

const SITES = 40;
const NONE = new Uint8Array();

/** Steps of many lengths, so that some lie in two pages. The last is cut short, as by a killed process. */
function madeUpTrace() {
  const [words, steps] = [[0, 0], []];
  let seed = 1;
  const random = (below) => (seed = (seed * 16807) % 2147483647) % below;
  const earlier = () => (random(4) === 0 ? (steps.at(-1 - random(random(9) === 0 ? 5000 : 20)) ?? 0) : 0);
  while (words.length < 9 * PAGE_WORDS) {
    const inputs = Array.from({ length: random(20) }, earlier);
    const record = inputs.length < COUNTED ? inputs : [inputs.length, ...inputs];
    const control = earlier();
    steps.push(words.length);
    words.push(((16 + random(SITES - 16)) << 4) | Math.min(inputs.length, COUNTED), control, ...record);
  }
  const bytes = new Uint8Array(Int32Array.from(words.slice(0, -1)).buffer);
  const source = { path: 'a.js', text: '', firstSite: 0, sites: Array(SITES).fill({}), guards: [] };
  const trace = new Trace([source], [{ steps: bytes, values: NONE, text: NONE, notes: NONE }], {});
  return { trace, stream: trace.streams[0], steps: steps.slice(0, -1) };
}

function bySite(stream, steps) {
  const own = Array.from({ length: SITES }, (_, site) => steps.filter((step) => stream.siteOf(step) === site));
  return {
    counts: own.map(({ length }) => length),
    first: own.map((each) => each.at(0) ?? 0),
    last: own.map((each) => each.at(-1) ?? 0),
  };
}

t.test('each whole step is counted', async (t) => {
  const { stream, steps } = madeUpTrace();
  const { counts, first, last } = countSites(stream, SITES);
  t.same({ counts: [...counts], first: [...first], last: [...last] }, bySite(stream, steps));
});

t.test('the sweep finds and tallies what a search finds', async (t) => {
  const { trace, stream, steps } = madeUpTrace();
  const roots = steps.slice(-10);
  const closure = new Closure(trace, stream, 'full', roots);
  const { counts, last } = closure.tally;
  const swept = [];
  closure.forEachStep((step) => swept.push(step));

  const found = new Set(roots);
  for (const step of found)
    for (const cause of [stream.controlOf(step), ...stream.inputsOf(step)]) if (cause >= FIRST_STEP) found.add(cause);
  const expected = [...found].sort((a, b) => a - b);
  t.ok(expected[0] < PAGE_WORDS && expected.length < steps.length, 'the slice spans the pages, and leaves steps out');
  t.same(swept, expected);
  t.has(bySite(stream, expected), { counts: [...counts], last: [...last] });
});
