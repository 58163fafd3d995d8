// Which statements of a slice its story tells. docs/story.md explains the rule, and bench/stories.js measures it.
import { groupBy } from '../../support/maps.ts';
import { isNamedAsTest } from '../../support/test-files.ts';
import { testsThatHad, testsThatRan, type Coverage, type TestCounts } from '../../trace/coverage.ts';
import { isJsx, isPredicate, isTag, startsIteration } from '../../trace/sites.ts';
import { contains } from '../../trace/spans.ts';
import type { Located, SourceFile } from '../../trace/trace.ts';
import { recordsValue } from '../criteria/sites.ts';
import { COSTS, type Reached } from './distances.ts';
import { isInsideJsx, isPlainMarkup } from './jsx.ts';

/** A statement, or a line of a long one that calls something or fills in a part of a literal. */
export interface Candidate {
  file: SourceFile;
  line: number;
  /** The one that says best what it did comes first. */
  sites: Reached[];
  distance: number;
  /** Whether it has made the wrong value or one of its operands. */
  isProducer: boolean;
  score: number;
}

/** So many of the nearest producers are always told. */
export const BACKBONE = 3;

/** A score is the sum of these, each times its measure. */
export const WEIGHTS = {
  /** The logarithm of how particular it is to the failing tests. */
  statement: 1,
  /** The same for the most particular statement of its function, as a fault is often beside the code for a rare input. */
  function: 1,
  /** The logarithm of 1 more than its distance. */
  distance: -1,
  /** From 0 for the first statement to be done with, to 1 for the last. */
  recency: 1,
  /** 1 for a producer. */
  producer: 0.5,
};

/** Of the sites of a statement, the first kind here says best what it did. */
const TELLING = ['throw', 'write', 'return', 'yield', 'predicate', 'call', 'element', 'value', 'argument', 'read'];

function rankOf({ located: { site }, isThrower }: Reached): number {
  if (isThrower) return -2;
  // A loop or an `if` is told by its test and not by a write in it, and a call by its arguments and not by a `?:` among them.
  if (isPredicate(site, 'for', 'while', 'if')) return -1;
  if (isPredicate(site, '&&', '||', '??', '?:', '?.')) return TELLING.indexOf('value') + 0.5;
  if (isJsx(site)) return TELLING.indexOf(isTag(site) ? 'read' : 'write');
  // A property of a literal is its whole line, as a statement is.
  if (site.kind === 'element' && site.target !== undefined) return TELLING.indexOf('write');
  return startsIteration(site) || !TELLING.includes(site.kind) ? TELLING.length : TELLING.indexOf(site.kind);
}

/** Of the parts of an element, or the names of a pattern, the nearest is told, and an expression before a literal. */
function amongParts(a: Reached, b: Reached): number {
  const [first, second] = [a.located.site, b.located.site];
  if (contains(first.span, second.span) || contains(second.span, first.span)) return 0;
  const areParts = [first, second].every((site) => isJsx(site) || site.kind === 'write');
  return areParts ? a.distance - b.distance || second.inputs.length - first.inputs.length : 0;
}

/** Sites are in the order of evaluation, so the last of a kind is the outermost. */
const byTelling = (a: Reached, b: Reached): number =>
  rankOf(a) - rankOf(b) || amongParts(a, b) || b.located.id - a.located.id || a.distance - b.distance;

/** The calls in a condition are told with its outcome. */
function lineOf(located: Located): number {
  const { site, file } = located;
  const isInCondition = /^(if|while|for|switch)\b/.test(
    file.source.text.slice(site.statement[0], site.statement[0] + 7),
  );
  const isPart =
    (site.kind === 'call' && !isInCondition && !startsIteration(site)) ||
    site.kind === 'element' ||
    site.kind === 'parameter' ||
    isInsideJsx(located);
  return isPart ? site.lines[0] : file.lines.lineOf(site.statement[0]);
}

/** Ochiai's measure, for the statement or for the outcome that it had, whichever is higher. */
function particularity(coverage: Coverage | undefined, { located, outcome }: Reached): number {
  if (coverage === undefined || coverage.tests.failing === 0) return 1;
  const counts = [
    testsThatRan(coverage, located),
    outcome === undefined ? undefined : testsThatHad(coverage, located, outcome),
  ];
  const { failing: all, passing } = coverage.tests;
  const ochiai = (each: TestCounts): number => each.failing / Math.sqrt(all * (each.failing + each.passing) || 1);
  // What has no counts, such as a parameter, is taken to run in every test.
  return Math.max(ochiai({ failing: 1, passing }), ...counts.map((each) => (each ? ochiai(each) : 0)));
}

/** A guard came out as it does in every passing test, and neither chose the wrong value nor kept a write from it. */
function isGuard(coverage: Coverage | undefined, { sites, distance }: Candidate): boolean {
  const tests = sites.filter(({ located }) => located.site.kind === 'predicate');
  const isUsual = ({ located, outcome, couldWrite }: Reached): boolean => {
    if (coverage === undefined || outcome === undefined || couldWrite !== undefined) return false;
    const [same, other] = [outcome, !outcome].map((each) => testsThatHad(coverage, located, each)?.passing);
    return other === 0 && same !== 0;
  };
  return isPredicate(sites[0].located.site, 'if') && distance > COSTS.decision && tests.every(isUsual);
}

/** The likeliest cause comes first. The tests' own code comes after all else. */
export function candidatesOf(reached: Reached[], coverage: Coverage | undefined): Candidate[] {
  const keyOf = ({ located }: Reached): string =>
    `${lineOf(located)} ${located.site.statement[0]} ${located.file.path}`;
  const functionOf = ({ located }: Reached): string => `${located.site.owner} ${located.file.path}`;
  const own = new Map(reached.map((each) => [each, particularity(coverage, each)]));
  const best = (sites: Reached[]): number => sites.reduce((most, each) => Math.max(most, own.get(each)!), 0);
  const ofFunctions = new Map([...groupBy(reached, functionOf)].map(([key, sites]) => [key, best(sites)]));
  const groups = [...groupBy(reached, keyOf).values()];
  const candidates = groups.map((sites, place): Candidate => {
    const distance = sites.reduce((least, each) => Math.min(least, each.distance), Infinity);
    const isProducer = sites.some(({ isFlow, isCopy, located }) => isFlow && !isCopy && !isTag(located.site));
    const score =
      WEIGHTS.statement * Math.log(best(sites)) +
      WEIGHTS.function * Math.log(ofFunctions.get(functionOf(sites[0]))!) +
      WEIGHTS.distance * Math.log(1 + distance) +
      WEIGHTS.recency * (1 - place / groups.length) +
      WEIGHTS.producer * Number(isProducer);
    // Of a predicate's two outcomes, the rarer is told.
    sites.sort((a, b) => (a.located === b.located && own.get(b)! - own.get(a)!) || byTelling(a, b));
    const [{ located }] = sites;
    return { file: located.file, line: lineOf(located), sites, distance, isProducer, score };
  });
  const isTest = (each: Candidate): number => Number(isTestCode(coverage, each));
  return candidates.sort((a, b) => isTest(a) - isTest(b) || b.score - a.score);
}

export function isTestCode(coverage: Coverage | undefined, { sites: [{ located }] }: Candidate): boolean {
  return coverage?.testFiles.includes((located.asRun ?? located).file.path) ?? isNamedAsTest(located.file.path);
}

/** The last call of a chain gives the value of its statement, whose entry shows that call. */
function endsChain({ sites: [{ located }] }: Candidate, others: Candidate[]): boolean {
  const { site, file } = located;
  const takesResult = ({ sites: [other] }: Candidate): boolean =>
    other.located.file === file &&
    /^(write|return)$/.test(other.located.site.kind) &&
    recordsValue(other.located, site.span);
  return site.kind === 'call' && others.some(takesResult);
}

const SET_UP = /\.(mock[A-Z]\w+|(returns|resolves|rejects|throws|yields|calls|callFake|returnValue|resolveTo)\w*)$/;

function setsUpSpy({ site, file }: Located): boolean {
  const callee = site.kind === 'call' && site.target ? file.source.text.slice(...site.target) : '';
  return SET_UP.test(callee) && !/\b(assert|expect|t)\b/.test(callee);
}

/** Plain markup tells something only if it is the wrong value's own, or that of the element which has it. */
const isSurroundingMarkup = ({ located, distance, isFlow }: Reached): boolean =>
  isPlainMarkup(located) && distance > COSTS.operand && (isTag(located.site) || !isFlow);

/** A mere argument tells nothing, and nor does what a test does beside making its inputs. */
function isWorthTelling(candidate: Candidate, coverage: Coverage | undefined): boolean {
  const { sites, isProducer } = candidate;
  if (isTestCode(coverage, candidate))
    return isProducer && (/^(write|element|return)$/.test(sites[0].located.site.kind) || setsUpSpy(sites[0].located));
  if (sites.every(isSurroundingMarkup)) return false;
  const onlyPasses = sites.every(
    ({ located: { site }, isCopy }) =>
      (isCopy || site.inputs.flat().length === 0) && /^(argument|parameter|read)$/.test(site.kind),
  );
  return !onlyPasses && !isGuard(coverage, candidate);
}

/** The nearest producers, and then the likeliest causes. */
export function choose(candidates: Candidate[], coverage: Coverage | undefined, most: number): Candidate[] {
  const telling = candidates.filter((each) => isWorthTelling(each, coverage));
  const backbone = telling
    .filter((each) => each.isProducer && !isTestCode(coverage, each))
    .sort((a, b) => a.distance - b.distance || b.sites[0].step - a.sites[0].step);
  const chosen = new Set<Candidate>();
  for (const each of [...backbone.slice(0, BACKBONE), ...(telling.length > 0 ? telling : candidates)]) {
    chosen.add(each);
    for (const other of chosen) if (endsChain(other, [...chosen])) chosen.delete(other);
    if (chosen.size === most) break;
  }
  return [...chosen];
}
