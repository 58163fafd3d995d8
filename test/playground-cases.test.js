// The cases of the other tests, run by the playground in Chromium. Only those that need more of Node are left out.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import t from 'tap';
import { launch, NEEDS_BROWSER } from './support/browser.js';
import { casesIn, marksOf, mismatches, NO_MISMATCH } from './support/cases.js';
import { engineIn, servePlayground } from './support/playground.js';
import { node, project, ROOT } from './support/project.js';
import { SLOW } from './support/thorough.js';

const NEEDS_NODE =
  /(?:require\(|from |import\()['"](?!\.|(?:node:)?assert\b)|'node:(?!assert)|\b(?:MessageChannel|Headers|process\.stdin)\b/;

/** What a browser cannot do must be said, and never answered wrongly. docs/playground.md gives the reasons. */
const BEYOND_A_BROWSER = {
  'deep-recursion.cjs': /recurses too deeply/,
  'long-operator-chain.cjs': /nests too deeply/,
  'esm-cycle-hoisted-call': /cycle of imports/,
  'every-method-replaced.cjs': /whyslice has changed it/,
};

function casesOf(kind) {
  return casesIn(kind).flatMap(({ files, entry, ...rest }) => {
    const texts = Object.values(files);
    const needsNode = texts.some((text) => NEEDS_NODE.test(text));
    return needsNode ? [] : { ...rest, entry, files: { [entry]: files[entry], ...files } };
  });
}

async function pageCode() {
  const outfile = path.join(project({}), 'page.mjs');
  const contents = ['run', 'picks', 'question'].map((name) => `export * from './viz/page/data/${name}.ts';`).join('');
  await build({ stdin: { contents, resolveDir: ROOT }, bundle: true, format: 'esm', outfile });
  return import(pathToFileURL(outfile));
}

t.test('in the playground', { ...SLOW, ...(NEEDS_BROWSER.skip && NEEDS_BROWSER) }, async (t) => {
  const [site, browser, { Run, PageQuestion, textOf }] = await Promise.all([servePlayground(), launch(), pageCode()]);
  t.teardown(() => (site.close(), browser.close()));
  const ask = await engineIn(await browser.newPage(), site.url);
  async function reportOf(files, changes) {
    const { report, problem } = await ask(files, changes);
    if (problem) throw new Error(problem.message);
    return report;
  }

  /** As the page answers a click on the last place in a line that has this text. */
  function slice(report, { place, expression }, { kind = 'full', direction = 'backward' }) {
    const run = Run.of(report.runs[0]);
    const [name, line] = place.split(':');
    const file = run.fileNamed(name);
    const spot = run.spotsOn(file, +line).findLast(({ span }) => file.quote(span) === expression);
    const at = [textOf({ file: name, ...spot, occurrence: 0 })];
    return new PageQuestion(run, { at, only: 0, direction }).slicing(kind, 'union').data;
  }

  for (const { name, files, question } of casesOf('slices'))
    await t.test(`slice: ${name}`, async (t) => {
      const marks = marksOf(files);
      const data = slice(
        await reportOf(files),
        marks.find(({ sign }) => sign === '?'),
        question,
      );
      t.same({ ...mismatches(marks, data), approximate: data.approximate }, { ...NO_MISMATCH, approximate: [] });
    });

  for (const { name, files, question } of casesOf('scenes'))
    await t.test(`scenes: ${name}`, async (t) => {
      const [marks, report] = [marksOf(files), await reportOf(files)];
      for (const asked of marks.filter(({ sign }) => sign === '?')) {
        const own = marks.filter(({ scene }) => scene === asked.scene);
        t.same(mismatches(own, slice(report, asked, question)), NO_MISMATCH, asked.place);
      }
    });

  for (const { name, files } of casesOf('switches'))
    await t.test(`search: ${name}`, async (t) => {
      const expected = marksOf(files).flatMap(({ place, expression }) =>
        expression.split(',').map((n) => `${place}#${n}`),
      );
      const { summary } = await reportOf(files, { searches: true, seconds: name.includes('thousand') ? 10 : 60 });
      const claims = summary.flatMap((claim) => {
        const [, instance = 1, place] = /succeeds if (?:the (\d+)\w\w evaluation of )?.* at (\S+) is/.exec(claim) ?? [];
        return place ? `${place}#${instance}` : [];
      });
      t.same(claims.sort(), expected.sort());
      if (expected.length === 0) t.match(summary, [/^No single flip/]);
    });

  for (const { name, folder, entry, files, stage } of casesOf('transparent'))
    await t.test(`output: ${name}`, async (t) => {
      if (name in BEYOND_A_BROWSER) {
        const { problem, report } = await ask(files);
        return t.match(problem?.message ?? report.runs[0].verdict.message, BEYOND_A_BROWSER[name]);
      }
      const plain = entry.endsWith('.ts')
        ? { stdout: fs.readFileSync(path.join(folder, entry.replace(/ts$/, 'out')), 'utf8'), status: 0 }
        : await node(stage(), entry);
      const [{ output, verdict }] = (await reportOf(files)).runs;
      // The page shows standard error among the rest.
      const printed = output.replaceAll(plain.stderr ?? '', '');
      t.same({ output: printed, isGood: verdict.isGood }, { output: plain.stdout, isGood: plain.status === 0 });
    });
});
