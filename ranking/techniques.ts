// Each technique by its name: what it needs, and how it scores.
import { hybridMuse, metallaxis, muse } from '../mutation/scores.ts';
import type { Trial } from '../mutation/trials.ts';
import { parseFormula } from '../spectrum/expression.ts';
import { FORMULAS, type Formula } from '../spectrum/formulas.ts';
import { spectrumOf } from '../spectrum/matrix.ts';
import { associationRules } from '../spectrum/mining/association-rules.ts';
import { defUse } from '../spectrum/mining/def-use.ts';
import { dependenceModel } from '../spectrum/mining/dependence-model.ts';
import { nGrams } from '../spectrum/mining/n-grams.ts';
import { radialBasisNetwork } from '../spectrum/mining/rbf.ts';
import type { Run } from '../spectrum/mining/run.ts';
import { liblit05, scorePredicates, sober } from '../spectrum/predicates.ts';
import { consensus, nearestNeighbour, scoreBy, type Scores } from '../spectrum/scores.ts';
import { nearest } from '../support/nearest.ts';
import { demand } from '../support/problem.ts';
import { plural } from '../support/wording.ts';
import { someOf, type Evidence } from './evidence.ts';
import { criticalPredicates } from './reruns/scores.ts';
import { stackTrace } from './stack.ts';

export interface Technique {
  family: 'spectrum' | 'slice' | 'stack' | 'switch' | 'mutation';
  /** Which tests have to be traced. */
  traces?: 'failing' | 'all';
  /** Whether it needs the outcomes of predicates. */
  predicates?: boolean;
  isFormula?: boolean;
  /** Which instances of a predicate are flipped. */
  flips?: 'ends' | 'all';
  /** Which mutants go on to the passing tests: those that fix a failing test, those that change one, or all. */
  mutants?: 'fixing' | 'killed' | 'all';
  score(evidence: Evidence): Scores;
}

function bySlices(scoreOf: (holding: number, all: number) => number | undefined): Technique {
  const score = ({ slices }: Evidence): Scores => {
    const scores: Scores = new Map();
    for (const [index, { ef, nf }] of spectrumOf(slices.filter(({ failed }) => failed))) {
      const value = scoreOf(ef, ef + nf);
      if (value !== undefined) scores.set(index, { score: value, reason: `in the slice of ${someOf(ef, ef + nf)}` });
    }
    return scores;
  };
  return { family: 'slice', traces: 'failing', score };
}

function sliceSpectrum({ slices }: Evidence, formula: Formula): Scores {
  const spectrum = spectrumOf(slices);
  const scores = scoreBy(formula, spectrum);
  for (const [index, { ef, ep, nf, np }] of spectrum)
    scores.get(index)!.reason =
      `feeds the assertions of ${ef} of ${ef + nf} failing and ${ep} of ${plural(ep + np, 'passing test')}`;
  return scores;
}

const ofSpectrum = (score: Technique['score']): Technique => ({ family: 'spectrum', score });
const ofFormula = (formula: Formula): Technique => ({
  ...ofSpectrum(({ spectrum }) => scoreBy(formula, spectrum)),
  isFormula: true,
});
const ofPredicates = (judge: typeof sober): Technique => ({
  ...ofSpectrum(({ statements, rows }) => scorePredicates(judge, statements.predicates, rows)),
  predicates: true,
});

const ofRuns = (score: (runs: Run[]) => Scores): Technique => ({
  ...ofSpectrum(({ runs }) => score(runs)),
  traces: 'all',
});

const trialsOf = ({ tried }: Evidence): Trial[] => [...tried.values()].flatMap(({ trials }) => trials);
const ofMutants = (mutants: Technique['mutants'], score: Technique['score']): Technique => ({
  family: 'mutation',
  traces: 'failing',
  mutants,
  score,
});

/** `formula` is for the slice spectrum, the def-use spectrum and hybrid MUSE. */
const catalogue = (formula: Formula): Map<string, Technique> =>
  new Map([
    ...[...FORMULAS].map(([name, each]): [string, Technique] => [name, ofFormula(each)]),
    ['consensus', ofSpectrum(({ spectrum }) => consensus(spectrum))],
    ['nearest-neighbour', ofSpectrum(({ rows }) => nearestNeighbour(rows))],
    ['liblit05', ofPredicates(liblit05)],
    ['sober', ofPredicates(sober)],
    ['association-rules', ofSpectrum(({ rows }) => associationRules(rows))],
    ['rbf', ofSpectrum(({ rows }) => radialBasisNetwork(rows))],
    ['n-grams', ofRuns(nGrams)],
    ['def-use', ofRuns((runs) => defUse(runs, formula))],
    ['ppdg', ofRuns(dependenceModel)],
    ['slice-union', bySlices(() => 1)],
    ['slice-intersection', bySlices((holding, all) => (holding === all ? 1 : undefined))],
    ['slice-frequency', bySlices((holding, all) => holding / all)],
    ['slice-spectrum', { family: 'slice', traces: 'all', score: (evidence) => sliceSpectrum(evidence, formula) }],
    ['stacktrace', { family: 'stack', score: stackTrace }],
    [
      'predswitch',
      {
        family: 'switch',
        traces: 'failing',
        flips: 'all',
        score: (evidence) => criticalPredicates(evidence.failing, evidence),
      },
    ],
    ['metallaxis', ofMutants('killed', (evidence) => metallaxis(trialsOf(evidence), evidence.repeated.size))],
    ['muse', ofMutants('all', (evidence) => muse(trialsOf(evidence)))],
    [
      'hybrid-muse',
      ofMutants('all', (evidence) => hybridMuse(trialsOf(evidence), scoreBy(formula, evidence.spectrum))),
    ],
  ]);

const DEFAULTS = ['slice-union', 'slice-intersection', 'slice-frequency', 'stacktrace'];
/** The name of the ranking by a formula of the user's own. */
const CUSTOM = 'formula';
const ALIASES: Record<string, string> = { naish1: 'op1', naish2: 'op2', nearestneighbor: 'nearestneighbour' };

/** Case and punctuation do not matter: `Russell-Rao`, `CBI Log`. */
function nameIn(names: string[], given: string): string | undefined {
  const plain = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, '');
  return names.find(
    (name) => plain(name) === (Object.hasOwn(ALIASES, plain(given)) ? ALIASES[plain(given)] : plain(given)),
  );
}

export const needsReruns = ({ flips, mutants }: Technique): boolean => (flips ?? mutants) !== undefined;

/** What there is to go on: imported coverage, the tests' first runs, or re-runs too. */
const MEANS = {
  coverage: {
    allows: ({ traces, predicates }: Technique) => !traces && !predicates,
    lack: 'needs more than coverage',
    help: 'With `{ from }`, pick among the formulas, `consensus`, `nearest-neighbour`, `association-rules`, `rbf` and `stacktrace`.',
  },
  runs: {
    allows: (technique: Technique) => !needsReruns(technique),
    lack: 'has to run the tests again',
    help: 'Leave out `{ rerun: false }`.',
  },
  reruns: { allows: () => true, lack: '', help: '' },
};

export function chooseTechniques(
  asked: string | string[] | undefined,
  given: string | Formula | undefined,
  means: keyof typeof MEANS,
): Map<string, Technique> {
  const formulaName = typeof given === 'function' ? undefined : nameIn([...FORMULAS.keys()], given ?? 'ochiai');
  const formula = formulaOf(given);
  const all = catalogue(formula);
  const known = [...all.keys()];
  const { allows, lack, help } = MEANS[means];
  const isAllowed = (name: string): boolean => allows(all.get(name)!);
  const words = [asked ?? DEFAULTS.filter(isAllowed)]
    .flat()
    .flatMap((list) => list.split(',').map((word) => word.trim()));
  const names = words.flatMap((word) => {
    const name = word === 'all' ? known.filter(isAllowed) : nameIn(known, word);
    const [near] = nearest(word, known);
    demand(
      name !== undefined,
      `There is no technique \`${word}\``,
      near ? `Did you mean \`${near}\`?` : `Pick \`all\`, or among ${known.join(', ')}.`,
    );
    demand([name].flat().every(isAllowed), `\`${word}\` ${lack}`, help);
    return name;
  });
  all.set(CUSTOM, ofFormula(formula));
  if (asked === undefined || given !== undefined) names.unshift(formulaName ?? CUSTOM);
  demand(names.length > 0, 'The list of techniques is empty', 'Leave it out for the default ones.');
  return new Map(names.map((name) => [name, all.get(name)!]));
}

export function formulaOf(given: string | Formula = 'ochiai'): Formula {
  if (typeof given === 'function') return given;
  return FORMULAS.get(nameIn([...FORMULAS.keys()], given)!) ?? parseFormula(given);
}
