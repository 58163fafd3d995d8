// Signals that the combined ranking could have, and does not. bench/ranking.js measures what each would add.
import { diff } from '../dist/index.js';
import { overSlices } from '../dist/ranking/learned/signals.js';
import { statementsIn } from '../dist/ranking/slices.js';
import { stackTrace } from '../dist/ranking/techniques.js';
import { RelevantClosure } from '../dist/slicer/closure/relevant.js';
import { potentialOf } from '../dist/slicer/potential/potential.js';
import { FORMULAS } from '../dist/spectrum/formulas.js';

const placeOf = ({ file, line }) => `${file.path ?? file}:${line}`;

function distances({ recording, finding }, statements) {
  const { trace } = recording;
  const closure = new RelevantClosure(trace, finding.stream, potentialOf(recording), [finding]);
  const nearest = new Map();
  closure.forEachStep((step) => {
    const { file, site } = trace.sites[finding.stream.siteOf(step)] ?? {};
    const index = file && statements.around(file.path, site.span)?.index;
    if (index !== undefined) nearest.set(index, Math.min(closure.distances[step], nearest.get(index) ?? Infinity));
  });
  return [...nearest].map(([index, distance]) => [index, 1 / Math.log(2 + distance)]);
}

/** Each line keeps half of its Ochiai score, and gets the other half from the lines that depend on it. */
function propagated({ statements, spectrum }, { nodes, edges }) {
  const own = new Map(
    [...spectrum].map(([index, counts]) => [placeOf(statements.all[index]), FORMULAS.get('ochiai')(counts)]),
  );
  const effects = nodes.map((_, cause) => edges.flatMap(([from, to]) => (from === cause ? to : [])));
  const start = nodes.map((node) => own.get(placeOf(node)) ?? 1);
  let scores = start;
  for (let round = 0; round < 10; round++) {
    const earlier = scores;
    scores = start.map((score, i) => (score + Math.max(0, ...effects[i].map((to) => earlier[to]))) / 2);
  }
  const spread = new Map(nodes.map((node, i) => [placeOf(node), scores[i]]));
  return (index) => Math.log(spread.get(placeOf(statements.all[index])) ?? own.get(placeOf(statements.all[index])) / 2);
}

/** The statements at which a test differs from the nearest passing one, in order. */
export async function differencesOf(options, { test }, statements) {
  const { differences = [] } = await diff({ ...options, test: test.name }).catch(({ problem }) => problem);
  return differences.map(({ kind, file, line }) => ({
    kind,
    index: statements.all.findLast((each) => each.file.path === file && each.line <= line)?.index,
  }));
}

/** `traced` is the evidence of a run that has sliced the passing tests too. Each lead gives a statement's value. */
export function leadsOf(group, evidence, graph, traced, differences) {
  const { statements, spectrum } = evidence;
  const from = (scores) => (index) => scores.get(index)?.score ?? 0;
  const fed = new Map();
  for (const row of traced.slices.filter(({ failed }) => !failed))
    for (const place of new Set(row.covered().map((index) => placeOf(traced.statements.all[index]))))
      fed.set(place, (fed.get(place) ?? 0) + 1);
  return {
    'feeds right values': (index) =>
      Math.min((fed.get(placeOf(statements.all[index])) ?? 0) / (spectrum.get(index).ep || 1), 1),
    'dependence distance': from(overSlices(group, (slice) => distances(slice, statements))),
    propagation: propagated(evidence, graph),
    'data slice': from(
      overSlices(group, ({ recording, finding }) =>
        [...statementsIn(recording, statements, 'data', [finding]).keys()].map((index) => [index, 1]),
      ),
    ),
    'any difference': (index) => Number(differences.some((each) => each.index === index)),
    'early difference': (index) => 1 / Math.sqrt(differences.findIndex((each) => each.index === index) + 1 || Infinity),
    'first differing branch': (index) => Number(differences.find(({ kind }) => kind === 'branch')?.index === index),
    'stack trace': from(stackTrace({ failing: group, statements })),
  };
}
