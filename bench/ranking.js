// The default ranking on real and seeded bugs, what it costs, and what each signal adds: node bench/ranking.js [FILTER]
// With KEPT=1 it runs no test, and works from the evidence that the last run has kept.
import { joinedByMutants } from '../dist/ranking/learned/groups.js';
import { groupFailures } from '../dist/ranking/learned/ranking.js';
import { SIGNALS } from '../dist/ranking/learned/signals.js';
import { coveredBy } from '../dist/spectrum/matrix.js';
import { fit, rank, surprise } from './ranking/fit.js';
import { kept } from './ranking/kept.js';
import { LEADS } from './ranking/leads.js';
import { measure } from './ranking/measure.js';
import { HOSTS, seed } from './ranking/seed.js';
import { einspect, faultyLines, median, realBugs, round, table, tops } from './support.js';

/** A seeded fault is less like a user's than a real bug is, so it counts for less. */
const SEEDED_WEIGHT = 0.4;
const ALONE_WEIGHT = 0.3;
const CHANCE_BANDS = [0.01, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8];

const names = Object.keys(SIGNALS);
const cheapNames = names.filter((name) => !SIGNALS[name].needsReruns);
const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;

function tabulated(bug, evidence, weight) {
  const faulty = new Set(faultyLines(bug).map(({ file, line }) => `${file}:${line}`));
  const signals = [...names.map((name) => [name, SIGNALS[name].of]), ...Object.entries(LEADS)];
  const groups = joinedByMutants(groupFailures(evidence), evidence).map((group) => {
    const rows = coveredBy(group.map(({ row }) => row)).map((index) => {
      const { file, line } = evidence.statements.all[index];
      return { index, file: file.path, line, isFaulty: faulty.has(`${file.path}:${line}`) };
    });
    const columnOf = (scores) => Float64Array.from(rows, ({ index }) => scores.get(index)?.score ?? 0);
    return { rows, columns: Object.fromEntries(signals.map(([name, of]) => [name, columnOf(of(group, evidence))])) };
  });
  return { ...bug, weight, groups };
}

/** Each bug once more without its passing tests, as small programs often have none. */
const withoutPassing = [];
function loaded(id, weight) {
  const { bug, evidence, alone } = kept(id);
  withoutPassing.push(tabulated(bug, alone, ALONE_WEIGHT * weight));
  return tabulated(bug, evidence, weight);
}

const given = [...realBugs(), ...realBugs('modern.json')];
if (!process.env.KEPT) for (const bug of given) await measure(bug);
const real = given.map(({ id }) => loaded(id, 1));
const seeded = [];
for (const bug of given.filter(({ id }) => id in HOSTS))
  seeded.push(...(await seed(bug)).map((id) => loaded(id, SEEDED_WEIGHT)));
const bugs = [...real, ...seeded, ...withoutPassing];
const fitted = fit(bugs, names);

/** Gives for each bug the weights that were fitted on the other libraries. */
function heldOut(some) {
  const libraries = [...new Set(bugs.map((bug) => bug.package))];
  const start = fit(bugs, some, fitted);
  const fits = libraries.map((library) =>
    fit(
      bugs.filter((bug) => bug.package !== library),
      some,
      start,
    ),
  );
  return (bug) => fits[libraries.indexOf(bug.package)];
}

const placesOf = (some, weightsOf) => some.map((bug) => einspect(rank(bug, weightsOf(bug)), bug));
const surpriseOf = (some, weightsOf) => Number(mean(some.map((bug) => surprise(bug, weightsOf(bug)))).toFixed(2));
function rowOf(some) {
  const weightsOf = heldOut(some);
  const [ofReal, ofSeeded] = [real, seeded].map((each) => surpriseOf(each, weightsOf));
  return { ...tops(placesOf(real, weightsOf)), surprise: ofReal, 'surprise, seeded': ofSeeded };
}

const weightsOf = heldOut(names);
const withoutReruns = (bug) => Object.fromEntries(cheapNames.map((name) => [name, weightsOf(bug)[name]]));
const heldOutPlaces = placesOf(real, weightsOf);
table(
  real.map(({ id, places, reruns, groups }, i) => {
    const all = Object.entries({ ...places, 'held out': heldOutPlaces[i] }).map(([name, each]) => [name, round(each)]);
    return [id, { ...Object.fromEntries(all), groups: groups.length, ...reruns }];
  }),
);
table([
  ...Object.keys(real[0].places).map((name) => [name, tops(real.map(({ places }) => places[name]))]),
  ['first, held out', tops(placesOf(real, withoutReruns))],
  ['combined, held out', tops(heldOutPlaces)],
  [`${seeded.length} seeded, first, held out`, tops(placesOf(seeded, weightsOf))],
]);
for (const [kind, some] of Object.entries({ real, seeded })) {
  console.log(`${some.filter(({ groups }) => groups.length > 1).length} of the ${kind} bugs have several groups`);
  const suspects = some.flatMap((bug) => rank(bug, weightsOf(bug)));
  table(
    CHANCE_BANDS.map((least, i) => {
      const band = suspects.filter(({ score }) => score >= least && score < (CHANCE_BANDS[i + 1] ?? Infinity));
      const [chance, faulty] = ['score', 'isFaulty'].map((key) =>
        Math.round(100 * mean(band.map((each) => +each[key]))),
      );
      return [`${kind}, from ${100 * least}%`, { suspects: band.length, 'mean chance': chance, '% faulty': faulty }];
    }),
  );
}
table(names.map((name) => [name, { shipped: SIGNALS[name].weight, fitted: round(fitted[name]) }]));
const cost = (key) => round(median(real.map(({ costs }) => costs[key])));
console.log(
  `In the median, the first answer takes ${cost('first')}x the plain test command, and the last ${cost('whole')}x`,
);
table([
  ['all signals', rowOf(names)],
  ...names.map((own) => [`without ${own}`, rowOf(names.filter((name) => name !== own))]),
  ...Object.keys(LEADS).map((name) => [`with ${name}`, rowOf([...names, name])]),
]);
