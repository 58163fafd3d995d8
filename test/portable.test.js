// A run that is packed for a page slices as the run itself does.
import t from 'tap';
import { Elision } from '../dist/analysis/host.js';
import { locate, slice } from '../dist/index.js';
import { questionOf } from '../dist/commands/slice-options.js';
import { namerFor, recordingFor } from '../dist/commands/source.js';
import { ask, lineStartsOf } from '../dist/slicer/question.js';
import { fromJson, toJson } from '../dist/slicer/portable/format.js';
import { pack } from '../dist/slicer/portable/pack.js';
import { unpack } from '../dist/slicer/portable/unpack.js';
import { Slicing } from '../dist/slicer/slicing.js';
import { FORMULAS } from '../dist/spectrum/formulas.js';
import { parseFormula } from '../dist/spectrum/expression.js';
import { NOTATIONS } from '../dist/spectrum/notations.js';
import { casesIn, marksOf } from './support/cases.js';
import { placesOf, project } from './support/project.js';

t.jobs = 2;

async function slicingOf(options) {
  const question = await questionOf(options, options.cwd, namerFor(options));
  const recording = await recordingFor(options, lineStartsOf(question), { elision: Elision.None, valueBudget: 1e6 });
  return ask(recording, question).slicing;
}

for (const { name, entry, files, stage } of casesIn('scenes')) {
  t.test(name, async (t) => {
    const at = marksOf(files).flatMap(({ sign, place, expression }) =>
      sign === '?' ? `${place}:${expression ?? ''}` : [],
    );
    const options = {
      cwd: stage(),
      program: entry,
      at,
      kind: 'relevant',
      output: 'ignore',
      explorable: true,
      valueBudget: 1e6,
    };
    const { recording, findings } = await slicingOf(options);
    const [whole, cut] = [1e6, 60].map((most) => unpack(fromJson(toJson(pack(recording, findings, [], most)))));
    for (const kind of ['data', 'full', 'relevant']) {
      const [own, carried, part] = [{ recording, findings }, whole, cut].map(
        (run) => new Slicing(run.recording, run.findings, kind),
      );
      t.same(carried.explain(), own.explain(), kind);
      const all = placesOf(own.data);
      if (kind !== 'relevant')
        t.same(
          placesOf(part.data).filter((place) => !all.includes(place)),
          [],
          'a cut run adds no line',
        );
    }
  });
}

t.test('each notation is its formula', async (t) => {
  for (const [name, notation] of NOTATIONS)
    for (const counts of [
      { ef: 2, ep: 3, nf: 5, np: 7 },
      { ef: 4, ep: 1, nf: 0, np: 9 },
    ])
      t.equal(parseFormula(notation)(counts).toFixed(9), FORMULAS.get(name)(counts).toFixed(9), name);
});

t.test('a page needs a run that was recorded for it', async (t) => {
  const options = {
    cwd: project({ 'main.js': 'throw new Error("no");' }),
    program: 'main.js',
    output: 'ignore',
    rerun: false,
  };
  for (const ask of [slice, locate]) {
    await t.rejects((await ask(options)).render('html'), { problem: { help: /explorable/ } });
    t.match(await (await ask({ ...options, explorable: true })).render('html'), /^<!doctype html>/);
  }
});
