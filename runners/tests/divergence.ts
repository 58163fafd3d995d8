// A test that has ended otherwise in a later run than in the first, as data and in words.
import { groupBy } from '../../support/maps.ts';
import type { AnyProblem, Problem, ProblemCode } from '../../support/problem.ts';
import { nameFrom } from '../../support/source-files.ts';
import { clip } from '../../support/wording.ts';
import type { Verdict } from '../../trace/test-notes.ts';
import type { Test } from '../../trace/tests/results.ts';
import { isInSource, placeOf } from './endings.ts';
import type { Survey } from './survey.ts';

export interface TestEnding {
  verdict: Verdict | 'not-run';
  /** Of its failure. */
  message?: string;
  place?: { file: string; line: number };
}

export interface Divergence {
  /** Missing for a program. */
  test?: string;
  /** Whether the later run was traced, or was an unchanged re-run in a copy of the project. */
  run: 'traced' | 'repeated';
  /** Nothing is claimed from the later run, unless the test has merely a `varying-message`. */
  cause: 'flaky' | 'whyslice' | 'copy' | 'varying-message';
  /** The untraced run of the user's command, and the later one. */
  first: TestEnding;
  again: TestEnding;
}

/** A warning that comes before all others. */
export interface Doubt extends Problem {
  diverged: Divergence[];
}

function endingOf(cwd: string, test: Test | undefined): TestEnding {
  if (test === undefined) return { verdict: 'not-run' };
  const place = placeOf(test);
  return {
    verdict: test.verdict,
    message: test.failure?.message,
    place: place && isInSource(place) ? { file: nameFrom(cwd, place.file), line: place.line } : undefined,
  };
}

export function divergenceOf(
  cwd: string,
  { isWhole }: Survey,
  { test, again, run, cause }: { test: Test; again: Test | undefined } & Pick<Divergence, 'run' | 'cause'>,
): Divergence {
  return { test: isWhole ? undefined : test.name, run, cause, first: endingOf(cwd, test), again: endingOf(cwd, again) };
}

const MESSAGE_WIDTH = 160;
const MOST_TOLD = 3;

const CAUSES: Record<Divergence['cause'], { code: ProblemCode; claim: string; help: string }> = {
  flaky: {
    code: 'flaky',
    claim: 'did not end the same way when run again: it is flaky, so nothing is claimed from that run',
    help: 'It may depend on chance, timing, the network, or what an earlier run has left behind. Make it steady first.',
  },
  whyslice: {
    code: 'changed-by-whyslice',
    claim: 'ends otherwise each time that it is traced: whyslice has changed it, so nothing is claimed from the trace',
    help: 'Traced code is slower and takes more memory. Raise a time limit of the test, or leave files untraced with `{ exclude }`.',
  },
  copy: {
    code: 'fails-in-copy',
    claim: 'cannot be repeated in a copy of the project, so nothing is flipped or mutated for it',
    help: 'A re-run has another path, a fixed clock and no `.git`, and may write only to its copy and the temporary folder. `slice()` needs no copy.',
  },
  'varying-message': {
    code: 'varying-message',
    claim: 'fails at the same place with other values in each run, so the answer shows those of a later run',
    help: 'It may use random data, or what an earlier run has left behind.',
  },
};

/** Both on one line each, and cut so that the first difference shows. */
function excerptsOf(a = '', b = ''): string[] {
  const lines = [a, b].map((message) => message.replace(/\s+/g, ' ').trim());
  let same = 0;
  while (same < lines[0].length && lines[0][same] === lines[1][same]) same++;
  const from = lines[0] !== lines[1] && same > MESSAGE_WIDTH - 20 ? same - MESSAGE_WIDTH / 2 : 0;
  return lines.map((line) => clip(from > 0 ? `…${line.slice(from)}` : line, MESSAGE_WIDTH));
}

function describeEnding({ verdict, place }: TestEnding, excerpt: string): string {
  if (verdict !== 'failed') return { passed: 'passed', skipped: 'was skipped', 'not-run': 'did not run' }[verdict];
  return `failed${place ? ` at ${place.file}:${place.line}` : ''} with \`${excerpt}\``;
}

function doubtOf(diverged: Divergence[]): Doubt {
  const [{ test, run, cause, first, again }] = diverged;
  const { code, claim, help } = CAUSES[cause];
  const [was, is] = excerptsOf(first.message, again.message);
  const sentences = [
    `${test === undefined ? 'The program' : `"${test}"`} ${claim}`,
    `${run === 'traced' ? 'Untraced,' : 'At first'} it ${describeEnding(first, was)}`,
    `${run === 'traced' ? 'Traced,' : 'Run again,'} it ${describeEnding(again, is)}`,
    ...(diverged.length > 1 ? [`The same goes for ${diverged.length - 1} more, which the JSON lists`] : []),
  ];
  return { code, message: sentences.join('. '), help, diverged };
}

/** For each cause, the first few get a warning each, and the last of those stands for the rest. */
export function doubtsOf(all: Iterable<Divergence>): Doubt[] {
  return [...groupBy([...all], ({ cause }) => cause).values()].flatMap((alike) =>
    alike.slice(0, MOST_TOLD).map((each, i) => doubtOf(i === MOST_TOLD - 1 ? alike.slice(i) : [each])),
  );
}

export const isDoubt = (problem: AnyProblem): problem is Doubt => 'diverged' in problem;

export interface Checked {
  /** The tests that ended otherwise in a later run than in the first. Missing if there are none. */
  diverged?: Divergence[];
}

/** Puts what the trust check has found at the start of an answer's data and of its warnings. */
export function withDoubtsFirst<Answer extends { data: object; warnings: Problem[] }>(
  answer: Answer,
): Answer & { data: Checked } {
  const { data, warnings } = answer;
  const doubts = warnings.filter(isDoubt);
  if (doubts.length === 0) return answer;
  return {
    ...answer,
    data: { version: 1, diverged: doubts.flatMap(({ diverged }) => diverged), ...data },
    warnings: [...doubts, ...warnings.filter((warning) => !isDoubt(warning))],
  };
}
