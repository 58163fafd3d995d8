// Each case in cases/instrument is a small script that carries what a mode should make of it, in comments such as
// `/* counters … */`. The word names one of the views below. The answers are model-labelled.
import vm from 'node:vm';
import t from 'tap';
import { FIRST_SITE } from '../dist/trace/format.js';
import { casesIn } from './support/cases.js';
import { runInRealm } from './support/realm.js';

const ANSWER = /^\/\* (\w+)\n([^]*?)\n\*\/$/gm;
const NAME = 'main.cjs';

/** Up to the end of its first line. */
const quote = (text, span) => text.slice(...span).split('\n', 1)[0];

function printedBy(text) {
  const printed = [];
  vm.runInNewContext(text, { console: { log: (...args) => printed.push(args.map(String).join(' ')) } });
  return printed;
}

/** Runs a script with nothing forced, where it must print what it does uninstrumented. */
async function runAsItIs(t, text, options) {
  const run = await runInRealm(NAME, text, options);
  t.same(run.printed, printedBy(text), 'it prints what the original does');
  return run;
}

const VIEWS = {
  /** Each site of the trace mode, and the predicates that it is statically control dependent on. */
  async sites(t, text) {
    const { sites, guards } = (await runAsItIs(t, text)).source;
    return sites
      .toSorted((a, b) => a.span[0] - b.span[0] || b.span[1] - a.span[1])
      .map(({ kind, span, guard }) => {
        const tests = guards[guard].map((index) => quote(text, sites[index].span)).sort();
        return `${kind} ${quote(text, span)}${tests.length > 0 ? `  under ${tests.join(', ')}` : ''}`;
      });
  },

  /** Each step of the run, with the steps that it takes its inputs from, and the one that let it run. */
  async steps(t, text) {
    const { trace } = (await runAsItIs(t, text)).recording;
    const [stream] = trace.streams;
    const steps = [];
    stream.forEachStep((step, site) => site >= FIRST_SITE && steps.push(step));
    const numbersOf = (origins) => origins.map((origin) => steps.indexOf(stream.ownStep(origin)) + 1).filter(Boolean);
    const listed = (word, numbers) => (numbers.length > 0 ? `  ${word} ${numbers.join(', ')}` : '');
    return steps.map((step, i) => {
      const { kind, span } = trace.sites[stream.siteOf(step)].site;
      const [inputs, control] = [stream.inputsOf(step), [stream.controlOf(step)]].map(numbersOf);
      return `${i + 1} ${kind} ${quote(text, span)}${listed('from', inputs)}${listed('under', control)}`;
    });
  },

  /** How often each statement ran, and then how often each predicate was true and false. */
  async counters(t, text) {
    const { source, notes } = await runAsItIs(t, text, { mode: 'coverage' });
    const pairs = notes.flatMap((note) => (note.type === 'counts' ? note.counts : []));
    const countOf = (counter) => pairs.find((_, i) => i % 2 === 1 && pairs[i - 1] === counter) ?? 0;
    return [
      ...source.statements.map(({ span, counter }) => `${countOf(counter)} ${quote(text, span)}`),
      ...source.predicates.map(
        ({ span, counter }) => `${countOf(counter)}/${countOf(counter + 1)} ${quote(text, span)}`,
      ),
    ];
  },

  /** What is printed when the first evaluation of each predicate is flipped. */
  async flips(t, text) {
    const { source } = await runAsItIs(t, text, { mode: 'switch', steering: {} });
    const rows = [];
    for (const { span, counter } of source.predicates) {
      const forces = [{ region: 'outside', predicate: counter, instance: 1, outcome: 'flip' }];
      const { printed } = await runInRealm(NAME, text, { mode: 'switch', steering: { forces } });
      rows.push(`${quote(text, span)}  prints ${printed.join(', ')}`);
    }
    return rows;
  },

  /** Each mutant. Turned on, it must print what the script does with that edit made in its text. */
  async mutants(t, text) {
    const { source } = await runAsItIs(t, text, { mode: 'mutate', steering: {} });
    const rows = [];
    for (const { operator, span, text: edit, counter, variant } of source.mutants) {
      rows.push(`${operator} ${quote(text, span)}  => ${edit}`.trimEnd());
      const { printed } = await runInRealm(NAME, text, { mode: 'mutate', steering: { mutant: [counter, variant] } });
      t.same(printed, printedBy(text.slice(0, span[0]) + edit + text.slice(span[1])), rows.at(-1));
    }
    return rows;
  },

  /** What an analysis is told, in order. */
  async events(t, text) {
    const rows = [];
    const hooks = ['read', 'write', 'get', 'set', 'binary', 'condition', 'call', 'functionEnter', 'functionExit'];
    const lines = text.split('\n');
    const textOf = ({ line, column, endColumn }) => lines[line - 1].slice(column - 1, endColumn - 1);
    const noting = (hook) => (event) => void rows.push(`${hook} ${textOf(event.site)}`);
    await runAsItIs(t, text, {
      mode: 'hooks',
      analysis: Object.fromEntries(hooks.map((hook) => [hook, noting(hook)])),
    });
    return rows;
  },
};

for (const { name, entry, files } of casesIn('instrument')) {
  t.test(name, async (t) => {
    const answers = [...files[entry].matchAll(ANSWER)];
    t.not(answers.length, 0, 'it has an answer');
    for (const [, view, rows] of answers)
      t.same(await VIEWS[view](t, files[entry].replace(ANSWER, '')), rows.split('\n'), view);
  });
}
