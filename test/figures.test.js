// Holds the docs to the source: the limits, weights and defaults that they state, and the names that they quote.
import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import t from 'tap';
import { SIGNALS } from '../dist/ranking/learned/signals.js';
import { pinsFor } from '../dist/runners/protocol.js';
import { FORMULAS } from '../dist/spectrum/formulas.js';
import { escapeRegExp } from '../dist/support/patterns.js';
import { LAYERS } from '../lint/layers.js';
import { ROOT } from './support/project.js';

/**
 * For each page, what it says and the file or folder that decides it. Braces hold an expression over the constants there.
 * Spaces stand for any white space, and `…` for any text.
 */
const STATEMENTS = {
  'story.md': [
    [
      'slicer/story/story.ts',
      'at most {MOST_ENTRIES} entries … up to {MOST_COMPARED} are compared … at most {MOST_OMISSIONS} of these',
    ],
    ['slicer/story/distances.ts', 'more than {MOST_FOLLOWED} steps … a distance of {NEAR}'],
    ['viz/slice.ts', 'fits in {SCREEN_ROWS} rows'],
    [
      'slicer/story/distances.ts',
      'assignment | {COSTS.copy} | … skipped a write | {COSTS.decision} | … was given | {COSTS.guess} | … went on | {COSTS.context} |',
    ],
    [
      'slicer/story/choose.ts',
      'The {BACKBONE} nearest … is higher | {WEIGHTS.statement} | … its function | {WEIGHTS.function} | … its distance | {WEIGHTS.distance} | … to 1 | {WEIGHTS.recency} | … a producer | {WEIGHTS.producer} |',
    ],
  ],
  'boundaries.md': [
    ['analysis/dom/search.ts', 'a likeness of {VERY_NEAR} it is taken … Below {NEAR} nothing is near'],
    ['analysis/links/paths.ts', 'would go beyond {MOST_PATHS} paths'],
    ['analysis/links/bytes.ts', 'over {MOST_DIGESTED / 2 ** 20} MB at once'],
    ['analysis/links/notes.ts', 'links up to {MOST_NOTED / PATHS_PER_NOTE} messages'],
    ['analysis/platform/chunks.ts', 'once {MOST_PIECES} chunks are waiting'],
    [
      'runners/server/limits.ts',
      'a file of over {MOST_PACKAGE_MEGABYTES} MB, and all files after the first {MOST_FOLDED_MEGABYTES} MB',
    ],
    ['analysis/links/paths.ts', 'has over {MOST_PATHS} paths'],
    ['analysis/stores/store.ts', 'its latest {GENERATION} values'],
    ['analysis/stores/rows.ts', 'the first {MOST_ENTRIES} entries count'],
    ['analysis/stores/drivers.ts', 'only its first {FIRST_CALLS} calls'],
    ['analysis/packages', 'has taken {MOST_FOLDED_STEPS} steps in a row'],
  ],
  'command-line.md': [
    ['runners/last.ts', 'over {MOST_KEPT_BYTES / 1e6} MB'],
    ['runners/quiet.ts', 'Its last {MOST_ROWS} lines'],
    ['slicer/explain/graph.ts', 'nearest to the criterion (default {MAX_NODES})'],
    ['slicer/folding', 'A slice of up to {MOST_UNFOLDED} statements'],
    ['slicer/folding', 'the {NEAREST} statements nearest'],
    ['slicer/folding', 'more than {MOST_FOLDS} such folds'],
  ],
  'agents.md': [['mcp/tools.ts', 'spend up to {SWITCH_SECONDS} seconds']],
  'debugging.md': [['slicer/values.ts', 'lists its first {MOST_OCCURRENCES} occurrences']],
  'endings.md': [['runners', 'killed if it has not ended after {GRACE_MS / 1000} seconds']],
  'evaluate.md': [['evaluation', 'for {CUTOFFS[0]}, {CUTOFFS[1]}, {CUTOFFS[2]} and {CUTOFFS[3]} |']],
  'explorer.md': [
    ['viz/page/views/slice/graph.tsx', 'grows to {MOST_NODES} nodes'],
    ['slicer/portable', 'Steps of one run | {MOST_STEPS}, of {MOST_STREAMS} processes'],
    ['predswitch', 'Switched runs | {MOST_SWITCHED},'],
    ['viz/html/locate.ts', 'Files of a ranking | {MOST.files} |'],
    ['viz/html/locate.ts', 'The {MOST.statements} most suspect statements, and {MOST.tests} tests'],
    ['commands/live/reports.ts', 'its first {MOST_INSTANCES} evaluations'],
    ['viz/html/report.ts', 'for up to {SEARCH_SECONDS} seconds'],
    ['commands/live/limits.ts', 'runs over {MOST_EXECUTED / 1e6} million statements'],
    ['cli/explore/guard.ts', 'a request of over {MOST_BYTES / 2 ** 20} MB'],
    ['cli/explore.ts', 'after this long; the default is {SECONDS} |'],
  ],
  'lessons/README.md': [['viz/page/views/graphs.tsx', 'of up to {MOST_NODES} nodes']],
  'limits.md': [
    ['runners', '{VALUE_BUDGET} for `slice`'],
    ['runners', '{WHOLE_VALUE_BUDGET} for `run --out` … first {WHOLE_VALUE_BUDGET} steps'],
    ['analysis/record/steps.ts', 'or {Math.round((LAST_WORD * 4) / 2 ** 30)} GB unpacked'],
    ['runners/server', 'A source file | {MOST_MEGABYTES} MB'],
    ['instrument/parse.ts', 'or {DEEPEST} open brackets'],
    ['runners', '{MOST_GENERATED} different ones'],
    ['analysis/record/value-log.ts', 'A recorded string | {LONGEST_TEXT} characters'],
    ['analysis/heap', 'an approximated call | {WALK_LIMIT} |'],
    ['analysis/probes', 'all its occurrences | About {FIRST_ALLOWANCE >> 20} million'],
    ['analysis/models/json.ts', 'The last {MOST_TEXTS}, with about {MOST_ENTRIES >> 20} million entries'],
    ['trace/words.ts', 'holds {(MOST_PAGES * PAGE_WORDS * 4) / 2 ** 20} MB of its steps'],
    ['runners/child', 'every {IDLE_FLUSH_MS} ms while idle'],
    ['runners/cache-folder.ts', 'and up to {MOST_BYTES / 2 ** 30} GB'],
    ['analysis/coverage', 'ran {(SAVE_MASK + 1) >> 20} million times'],
  ],
  'locate.md': [
    ['ranking', 'At most {MOST_SLICED} are traced'],
    ['viz/ranking.ts', 'the first {PRELIMINARY} go to standard error'],
    ['viz/ranking.ts', 'SARIF show; the default is {TOP} |'],
    ['ranking/reruns', 'For up to {SECONDS} seconds'],
    ['ranking/reruns', 'The most mutants of a statement ({MUTANTS})'],
    ['runners/tests/suite.ts', 'The default is {SECONDS} for each input'],
  ],
  'other-languages.md': [
    ['support/reader.ts', 'A file may have {MOST_BYTES / 1e6} MB'],
    ['spectrum/importers', 'a folder {MOST_FILES} files'],
  ],
  'playground.md': [
    ['commands/live/limits.ts', 'stopped after {MOST_DECISIONS / 1e6} million conditions'],
    ['playground/program/main.ts', 'outlast for {MOST_TIMERS} timers'],
    ['playground/program/process.ts', 'ends after {MOST_CHARACTERS >> 20} million characters'],
  ],
  'queue.md': [
    ['runners/queue', 'after about {(STALLING.lockDuration + STALLING.stalledInterval) / 1000} seconds'],
    ['runners/queue', 'has killed {STALLING.maxStalledCount + 1} workers'],
    ['runners/queue', 'expires {SECONDS.queue / 3600} hour after'],
    ['ranking/reruns/plan.ts', 'at most {MOST.statements} statements'],
  ],
  'ranking.md': [
    ['ranking/learned/text.ts', 'of which at most {MOST.tokens} count'],
    ['ranking/reruns', "a predicate's {ENDS.first === 1 && 'first'} evaluation, or one of its last {ENDS.last},"],
    ['ranking/learned', 'two faults explain them {ODDS_OF_ONE} times as well'],
    ['spectrum/mining/association-rules.ts', 'must hold for {LEAST_SUPPORT * 100}% of the'],
    ['spectrum/mining/n-grams.ts', 'up to {LONGEST} blocks … must hold for {LEAST_SUPPORT * 100}% of the'],
    ['spectrum/mining', 'learns from at most {MOST_TESTS} failing tests'],
    ['ranking/runs.ts', 'first {MOST_EVENTS} steps of each test'],
    ['ranking/combine.ts', 'a family of weight {WEIGHTS.change}, or {WEIGHTS.culprit} if'],
    ['ranking/learned', 'come to more than {MOST_SHARED}.'],
    ['ranking/learned', 'at least {LEAST_FAILING * 100}% of the tests that run it fail'],
    ['ranking/reruns/plan.ts', 'at most {MOST.statements} statements'],
    ['ranking/reruns/plan.ts', 'up to {MOST.testsOfGroup} tests of each group and {MOST.tests} in all'],
    ['ranking/reruns', 'with a chance of at least {CHANCE_PER_MUTANT * 100}% gets'],
    ['ranking/reruns', "up to one for each {CHANCE_PER_MUTANT * 100}% of a statement's chance"],
    ['ranking/reruns', "a chance of {SETTLED.chance * 100}%, and {SETTLED.lead === 2 && 'twice'} that of the next"],
    ['ranking/reruns', "at least a {GAIN_OF_FIX === 10 && 'tenth'} of its chance"],
    ['ranking/combine.ts', 'spectrum and mutation {WEIGHTS.spectrum}, slices and flips {WEIGHTS.slice},'],
    ['ranking/combine.ts', 'mutation {WEIGHTS.mutation}, slices and flips {WEIGHTS.switch}, stacks {WEIGHTS.stack}'],
    ['ranking/reruns', 'a seeded sample of {MUTANTS} is tried'],
    ['spectrum', 'Their deviation is {LEAST_DEVIATION}'],
  ],
  'regressions.md': [
    [
      'regression',
      'the {MOST_SINGLES.clusters} most suspect sets … then {MOST_SINGLES.hunks} single hunks … both {ENOUGH.runs} trials and {ENOUGH.seconds} seconds',
    ],
    ['regression', 'over {MOST_BYTES / 2 ** 20} MB are not changed back. At most {MOST_FILES} files'],
    ['ranking/learned', 'share a chance of {IN_CULPRITS * 100}%, by'],
    ['ranking/learned', 'a chance of {IN_CHANGES.uncommitted * 100}%, and … that share is {IN_CHANGES.since * 100}%'],
  ],
  'reruns.md': [
    ['runners/rerun', 'if it has at most {MOST_OUTSIDE_PACKAGE_FILES} files'],
    ['runners/rerun', 'A copy may have {parseInt(LIMIT)} {LIMIT.slice(-2)}, and take up {SHARE_OF_ROOM * 100}%'],
    ['runners/rerun', 'counts as {BYTES_PER_FILE / 1000} kB more'],
    ['runners/rerun', 'with a flip | {PREDICATES.floor} + {PREDICATES.times} × U'],
    ['runners/rerun', 'with a mutant | {MUTANT_PREDICATES.floor} + {MUTANT_PREDICATES.times} × U'],
    ['runners/rerun', 'Memory of a process | {BYTES.floor / 2 ** 30} GB + {BYTES.times} × U'],
    ['runners/rerun', 'Time | {SECONDS.floor} s + {SECONDS.times} × U'],
    ['runners/rerun', 'A traced re-run has {SECONDS.tracing / SECONDS.times} times'],
    ['analysis/steering', 'after {MOST_ERRORS} of those'],
    ['ranking/reruns', 'so does {KEPT_MS / (7 * 24 * 3600e3)} week without use'],
    ['runners/child', 'by 1/{String(1 / MS_PER_READING)} ms at each reading'],
    ['runners/rerun', 'after {MOST_RUNS} runs'],
  ],
  'runners.md': [
    ['runners/tests/repeat.ts', 'loads more than {MANY_FILES} files of tests'],
    ['runners/adapters/jest.ts', '| Jest | {VERSIONS[0]} to {VERSIONS[1]} |'],
    ['runners/adapters/vitest.ts', '| Vitest | {VERSIONS[0]} to {VERSIONS[1]} |'],
  ],
  'secrets.md': [
    ['analysis', 'has {DISTINCTIVE} characters or more and is not'],
    ['analysis', 'if the value has {DISTINCTIVE_ONCE_LISTED} characters or more'],
    ['analysis', 'A value of under {DISTINCTIVE_ONCE_LISTED} characters'],
    ['analysis/record/redaction.ts', 'over {BURST} calls … up to {1000 / REFRESHES_PER_SECOND} ms late'],
  ],
  'semantics.md': [
    ['analysis/heap/locks.ts', 'the {REMEMBERED} objects that were locked last'],
    ['slicer/potential', 'through more than {ROUNDS} calls'],
  ],
  'servers.md': [
    ['commands', 'from {SMALLEST_WINDOW / 1e6} MB to {LARGEST_WINDOW / 2 ** 30} GB'],
    ['runners', 'The window has {SEGMENTS} parts'],
  ],
  'switch.md': [
    ['predswitch', 'The last {RESERVE * 100}% of the time'],
    ['predswitch', 'The nearest {MOST_LEADS} are reported'],
    ['predswitch/switch.ts', 'How long to flip (default {SECONDS})'],
  ],
  'teaching.md': [
    ['viz/page/live/drafts.ts', 'which holds the last {MOST_VERSIONS}.'],
    [
      'viz/page/sharing/link-format.ts',
      'up to {MOST_LINK_FILES} files and {MOST_LINK_BYTES >> 20} MB, in {MOST_LINK_CHARACTERS} characters',
    ],
    ['viz/page/sharing/link-fields.tsx', 'may cut one of over {SAFE_LENGTH},'],
    ['slicer/static', 'A function may have {MOST_POINTS} nodes'],
    ['slicer/explain/narration.ts', "at most {MOST_SENTENCES} sentences, from the slice's last {MOST_STEPS} steps"],
  ],
  'trace-format.md': [
    ['trace/format.ts', 'Version {FORMAT_VERSION}. Every later release'],
    ['trace/format.ts', 'starting with {FIRST_STEP} of padding … site << {ARITY_BITS} … with arity {COUNTED},'],
    ['trace/format.ts', 'Records of {VALUE_WORDS} words'],
  ],
  'trust.md': [
    ['runners/tests', 'up to {ROUNDS} times each, and starts no round after {MOST_MS / 60e3} minute'],
    ['runners/rerun', 'at most once in {1 / MOST_CHANCE} times'],
    ['runners/rerun', 'the test runs {CONTROLS} times unchanged'],
  ],
};

const read = (name) => fs.readFileSync(path.join(ROOT, name), 'utf8');
const flat = (name) => read(name).replace(/\s+/g, ' ');
const FILES = fs
  .readdirSync(ROOT)
  .filter((name) => !['node_modules', 'dist', '.git', '.tap'].includes(name))
  .flatMap((name) => {
    const inside = fs.statSync(path.join(ROOT, name)).isDirectory();
    const all = inside ? fs.readdirSync(path.join(ROOT, name), { recursive: true }) : [];
    return [name, ...all.map((each) => `${name}/${each}`)];
  });
const SOURCES = new Map(
  FILES.filter((name) => /\.c?tsx?$/.test(name) && !/^(test|examples|bench)\//.test(name)).map((name) => [
    name,
    read(name),
  ]),
);
const PAGES = FILES.filter((name) => /^(README|docs\/.*)\.md$/.test(name));

/** The value of an expression. Each name in capitals must be that of exactly one `const` in the files under `place`. */
function evaluate(place, expression) {
  const valueOf = (name) => {
    const declaration = new RegExp(
      `const (${name}|\\[[\\w, ]*\\b${name}\\b[\\w, ]*\\])(?::[^=]+)? = ([^;]+?)(?: as const)?;`,
    );
    const found = [...SOURCES].filter(([file, text]) => file.startsWith(place) && declaration.test(text));
    if (found.length !== 1) throw new Error(`${found.length} files in ${place} declare ${name}`);
    const [, target, initialiser] = declaration.exec(found[0][1]);
    return `((${target}) => ${name})(${JSON.stringify(evaluate(found[0][0], initialiser))})`;
  };
  return vm.runInNewContext(`(${expression.replace(/\b[A-Z][A-Z_]+\b/g, valueOf)})`);
}

const NUMBER_WORDS = 'zero one|an? two three four five six seven eight nine ten'.split(' ');

/** A pattern for the ways in which prose writes a value. */
function spellingsOf(value) {
  if (typeof value !== 'number') return escapeRegExp(String(value));
  const digits = `(?<![\\d,.])${escapeRegExp(value.toLocaleString('en'))}(?![,.]?\\d)`;
  return value in NUMBER_WORDS ? `(?:${digits}|\\b(?:${NUMBER_WORDS[value]})\\b)` : digits;
}

function patternOf(place, statement) {
  const parts = statement.split(/\{(.+?)\}/);
  const sourceOf = (part, i) =>
    i % 2 ? spellingsOf(evaluate(place, part)) : escapeRegExp(part).replaceAll(' … ', '.*');
  return new RegExp(parts.map(sourceOf).join(''));
}

/** The cells of the table rows whose first cell is `head`. */
const rowsOf = (page, head) =>
  read(page)
    .split('\n')
    .map((line) =>
      line
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim()),
    )
    .filter(([first]) => first === head);

for (const [page, statements] of Object.entries(STATEMENTS)) {
  t.test(page, async (t) => {
    const text = flat(`docs/${page}`);
    for (const [place, statement] of statements) {
      const pattern = patternOf(place, statement);
      t.ok(pattern.test(text), statement, { place, pattern });
    }
  });
}

t.test('the signals, the formulas and the seed', async (t) => {
  const ranking = read('docs/ranking.md');
  const weights = [...ranking.matchAll(/^\| `(\w+)` +\|.*\| +(−?\d\.\d) \|$/gm)];
  t.strictSame(
    weights.map(([, name, weight]) => [name, Number(weight.replace('−', '-'))]),
    Object.entries(SIGNALS).map(([name, { weight }]) => [name, weight]),
  );
  t.match(ranking, new RegExp(`sum of ${spellingsOf(weights.length)} signals`));
  const [, formulas] = /## Formulas\n([^.]*)\./.exec(ranking);
  t.strictSame(formulas.match(/(?<=`)[\w-]+(?=`)/g).sort(), [...FORMULAS.keys()].sort());
  const { seed } = pinsFor({});
  t.match(flat('docs/switch.md'), `Seeds \`Math.random\` (default ${seed})`);
  t.match(flat('docs/locate.md'), `what picks them (${seed})`);
});

t.test("the README's figures are those of their pages", async (t) => {
  const says = (statement) => t.ok(flat('README.md').includes(statement), statement);
  const [[, first, , , topTen]] = rowsOf('docs/accuracy.md', '`combined`, each library held out');
  const [, bugs] = /for (\d+) real bugs/.exec(read('docs/accuracy.md'));
  says(`On ${bugs} real bugs, the faulty line is first for ${first} and in the top ten for ${topTen},`);
  const [, blamed, regressions] = /first for (\d+) of the (\d+)/.exec(flat('docs/accuracy.md'));
  says(`With \`--since\`, it is first for ${blamed} of ${regressions}`);

  const [synthetic, real] = rowsOf('docs/performance.md', 'geometric mean').map((row) => row.map(Math.round));
  says(`about ${real[1]} times the plain run's CPU time on real libraries, and ${synthetic[1]} times on synthetic`);
  says(`about ${real.at(-1)} and ${synthetic.at(-1)} times its wall time`);

  const [[, , share]] = rowsOf('docs/conformance.md', '`trace`, `coverage`, `switch`, `mutate`');
  says(`Traced, ${share === '100%' ? 'all' : share} of the test262 language tests`);
  const [, older, newer] = /^\^(\d+\.\d+)\.0 \|\| >=(\d+\.\d+)\.0$/.exec(JSON.parse(read('package.json')).engines.node);
  says(`Node ${older} or later (${newer} on the`);
});

t.test('the architecture lists the folders in the order that lint enforces', async (t) => {
  const listed = read('docs/architecture.md').match(/(?<=^\| `)\w+(?=\/` )/gm);
  t.strictSame(
    listed,
    LAYERS.filter((layer) => layer !== 'index.ts'),
  );
});

const proseOf = (page) => read(page).replace(/^ *```[^]*?^ *```$/gm, '');
const quotedIn = (page) => [...proseOf(page).matchAll(/`([^`\n]+)`/g)].map(([, text]) => text);

/** Names in the docs that belong to other projects, or to none. */
const FOREIGN = [
  'runInstrumentedFunctionBody',
  'test/language',
  'parameterLimit',
  'throwOnLimitExceeded',
  'UPPER_CASE',
  'WHYSLICE_',
];

t.test('the paths, flags and names that the docs quote exist', async (t) => {
  const scripts = FILES.filter((name) => /^(test|test\/support|bench|lint)\/[\w.-]+\.js$|^\.ci\/|^eslint/.test(name));
  const others = scripts.filter((name) => name !== 'test/figures.test.js').map(read);
  const words = new Set([...SOURCES.values(), ...others].join('\n').match(/--[a-z-]+|\w+/g));
  const folders = new Set(FILES.filter((name) => name.includes('/')).map((name) => name.split('/')[0]));
  function exists(text) {
    if (/^[\w.-]+\/[\w./-]*$/.test(text) && folders.has(text.split('/')[0]))
      return FILES.includes(text.replace(/\/$/, ''));
    // A word with no capital in it is as likely to be English, or a variable of an example.
    const [name] = /^--[a-z-]+|^\w*[A-Z]\w*(?=\(\)$|$)/.exec(text) ?? [];
    return name === undefined || words.has(name);
  }
  for (const page of PAGES) {
    const inBlocks =
      read(page)
        .match(/^ *```[^]*?^ *```$/gm)
        ?.join() ?? '';
    const isOfExample = (text) => /^[a-z]\w*$/.test(text) && inBlocks.includes(text);
    const missing = quotedIn(page).filter((text) => !exists(text) && !FOREIGN.includes(text) && !isOfExample(text));
    const misplaced = [...flat(page).matchAll(/`(\w+)` in `([\w./-]+\.[jt]s)`/g)]
      .filter(([, name, file]) => FILES.includes(file) && !new RegExp(`\\b${name}\\b`).test(read(file)))
      .map(([text]) => text);
    t.strictSame([...missing, ...misplaced], [], page);
  }
});

t.test('links lead to a page and a heading, and the README lists every page', async (t) => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const anchorsOf = (page) => (proseOf(page).match(/(?<=^#+ ).*/gm) ?? []).map(anchorOf);
  const linksOf = (page) =>
    [...proseOf(page).matchAll(/\]\(([^):#]*)(?:#([^)]+))?\)/g)].map(([, file, anchor]) => ({
      file: file ? path.posix.join(page, '..', file) : page,
      anchor,
    }));
  for (const page of PAGES) {
    const isBroken = ({ file, anchor }) => !FILES.includes(file) || (anchor && !anchorsOf(file).includes(anchor));
    t.strictSame(linksOf(page).filter(isBroken), [], page);
  }
  const listed = ['README.md', 'docs/lessons/README.md'].flatMap(linksOf).map(({ file }) => file);
  t.strictSame(
    PAGES.filter((page) => !listed.includes(page)),
    ['README.md'],
  );
});
