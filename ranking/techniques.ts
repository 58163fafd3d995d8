// Each technique by its name: what it needs, and how it scores.
import { nearest } from '../analysis/nearest.ts';
import { plural } from '../analysis/words.ts';
import { demand } from '../analysis/problem.ts';
import { parseFormula } from '../spectrum/expression.ts';
import { FORMULAS, type Counts, type Formula } from '../spectrum/formulas.ts';
import { spectrumOf, type CountedRow, type Row } from '../spectrum/matrix.ts';
import { liblit05, scorePredicates, sober } from '../spectrum/predicates.ts';
import { consensus, nearestNeighbour, scoreBy, type Scores } from '../spectrum/scores.ts';
import type { Statements } from '../spectrum/statements.ts';
import type { FrameSuspect } from '../stacktrace/suspects.ts';

export interface Evidence {
  statements: Statements;
  /** What each test ran. */
  rows: CountedRow[];
  spectrum: Map<number, Counts>;
  /** What is in the slice of each test that was traced. */
  slices: Row[];
  frames: FrameSuspect[];
}

export interface Technique {
  family: 'spectrum' | 'slice' | 'stack';
  /** Which tests have to be traced. */
  traces?: 'failing' | 'all';
  score(evidence: Evidence): Scores;
}

function bySlices(scoreOf: (holding: number, all: number) => number | undefined): Technique {
  const score = ({ slices }: Evidence): Scores => {
    const scores: Scores = new Map();
    for (const [index, { ef, nf }] of spectrumOf(slices.filter(({ failed }) => failed))) {
      const all = ef + nf;
      const whose =
        all === 1
          ? 'the failing test'
          : `${nf === 0 ? (all === 2 ? 'both' : `all ${all}`) : `${ef} of ${all}`} failing tests`;
      const value = scoreOf(ef, all);
      if (value !== undefined) scores.set(index, { score: value, reason: `in the slice of ${whose}` });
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

function stackTrace({ frames, statements }: Evidence): Scores {
  const scores: Scores = new Map();
  for (const { file, line, column, score, depth, error } of frames.toReversed()) {
    const statement = statements.at(file, line, column);
    const place = depth === 1 ? 'top of your frames' : `frame ${depth} of yours`;
    if (statement)
      scores.set(statement.index, { score, reason: `${place} in the stack${error ? ` of ${error}` : ''}` });
  }
  return scores;
}

const ofSpectrum = (score: Technique['score']): Technique => ({ family: 'spectrum', score });
const ofFormula = (formula: Formula): Technique => ofSpectrum(({ spectrum }) => scoreBy(formula, spectrum));

/** `formula` is for the slice spectrum. */
const catalogue = (formula: Formula): Map<string, Technique> =>
  new Map([
    ...[...FORMULAS].map(([name, each]): [string, Technique] => [name, ofFormula(each)]),
    ['consensus', ofSpectrum(({ spectrum }) => consensus(spectrum))],
    ['nearest-neighbour', ofSpectrum(({ rows }) => nearestNeighbour(rows))],
    ['liblit05', ofSpectrum(({ statements, rows }) => scorePredicates(liblit05, statements.predicates, rows))],
    ['sober', ofSpectrum(({ statements, rows }) => scorePredicates(sober, statements.predicates, rows))],
    ['slice-union', bySlices(() => 1)],
    ['slice-intersection', bySlices((holding, all) => (holding === all ? 1 : undefined))],
    ['slice-frequency', bySlices((holding, all) => holding / all)],
    ['slice-spectrum', { family: 'slice', traces: 'all', score: (evidence) => sliceSpectrum(evidence, formula) }],
    ['stacktrace', { family: 'stack', score: stackTrace }],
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

export function chooseTechniques(
  asked: string | string[] | undefined,
  given: string | Formula | undefined,
): Map<string, Technique> {
  const formulaName = typeof given === 'function' ? undefined : nameIn([...FORMULAS.keys()], given ?? 'ochiai');
  const formula = FORMULAS.get(formulaName!) ?? (typeof given === 'function' ? given : parseFormula(given!));
  const all = catalogue(formula);
  const known = [...all.keys()];
  const words = [asked ?? DEFAULTS].flat().flatMap((list) => list.split(',').map((word) => word.trim()));
  const names = words.flatMap((word) => {
    const name = word === 'all' ? known : nameIn(known, word);
    const [near] = nearest(word, known);
    demand(
      name !== undefined,
      `There is no technique \`${word}\``,
      near ? `Did you mean \`${near}\`?` : `Pick \`all\`, or among ${known.join(', ')}.`,
    );
    return name;
  });
  all.set(CUSTOM, ofFormula(formula));
  if (asked === undefined || given !== undefined) names.unshift(formulaName ?? CUSTOM);
  demand(names.length > 0, 'The list of techniques is empty', 'Leave it out for the default ones.');
  return new Map(names.map((name) => [name, all.get(name)!]));
}
