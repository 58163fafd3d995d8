// The criterion of a test: what its first failed assertion found wrong, or its error.
import { copiesBehind } from '../../trace/copies.ts';
import type { Origin, StepId } from '../../trace/format.ts';
import type { Recording } from '../../trace/recording.ts';
import type { Blame, MissedCalls } from '../../trace/test-notes.ts';
import type { Test } from '../../trace/tests/results.ts';
import type { Located, Stream } from '../../trace/trace.ts';
import { Closure } from '../closure/backward.ts';
import { stepsBehindAbsences } from './absences.ts';
import type { Finding } from './criterion.ts';
import { findFault } from './fault.ts';
import { hindrancesOf } from './missed-calls.ts';

/** For other assertions, the second operand is a message, a key or a bound. */
const EQUALITY = /(?:equals?|eql?|same|toBe|\bis|deeply)$/i;
const NEGATION = /\bnot|Not/;
const DECIDES = /^(predicate|throw|return)$/;

/** Where something should have happened and did not, each decision on the way may be why. */
function decisionsDuring({ trace }: Recording, stream: Stream, [from, to]: [StepId, StepId]): StepId[] {
  const steps: StepId[] = [];
  let last = 0;
  const visit = (step: StepId, id: number): void => {
    const site = trace.sites[id]?.site;
    if (site !== undefined) last = step;
    if (site !== undefined && DECIDES.test(site.kind)) steps.push(step);
  };
  stream.forEachStep(visit, from, to);
  return last === 0 ? steps : [...steps, last];
}

/** If no call of a spy can be found in the text, any decision may be why it is missing. */
function decisionsAgainstCalls(recording: Recording, stream: Stream, { actual, step, missed = [] }: Blame): StepId[] {
  if (missed.length === 0) return [];
  const { needs } = new Closure(recording.trace, stream, 'data', [actual]);
  return missed.flatMap((each) => {
    const isMissing = needs.at(each.missing) !== 0;
    if (!isMissing && needs.at(each.perhapsMissing) === 0) return [];
    const { guards, relays } = hindrancesOf(recording, stream, each, step);
    if (!isMissing) return guards;
    if (guards.length > 0) return [...guards, ...relays];
    // The call may have been due in a hook that ran before the test.
    const before: MissedCalls = { ...each, during: [Math.min(each.made, each.during[0]), each.during[0]] };
    const earlier = hindrancesOf(recording, stream, before, step).guards;
    return [...earlier, ...relays, ...decisionsDuring(recording, stream, each.during)];
  });
}

export function rootsOf(recording: Recording, stream: Stream, blame: Blame): Origin[] {
  const { actual, during } = blame;
  const decisions = during
    ? decisionsDuring(recording, stream, during)
    : decisionsAgainstCalls(recording, stream, blame);
  return [actual, ...decisions].filter((root) => root !== 0);
}

function leavesFile(recording: Recording, stream: Stream, root: Origin, { file }: Located): boolean {
  let leaves = false;
  new Closure(recording.trace, stream, 'data', [root]).forEachStep((step) => {
    leaves ||= (recording.trace.sites[stream.siteOf(step)]?.file ?? file) !== file;
  });
  return leaves;
}

/** The first two arguments inside an assertion's call are what it compares. */
function operandsOf({ trace }: Recording, { site, file }: Located): string[] {
  const inside = trace
    .sitesOf(file)
    .map((located) => located.site)
    .filter(({ kind, span }) => kind === 'argument' && span[0] >= site.span[0] && span[1] <= site.span[1])
    .sort((a, b) => a.span[0] - b.span[0] || b.span[1] - a.span[1]);
  const second = inside.find(({ span }) => span[0] >= inside[0].span[1]);
  return [inside[0] ?? site, second ?? site].map(({ span }) => file.quote(span));
}

/** With `should`, the subject is no argument. */
function subjectOf(operand: string, { site, file }: Located): string {
  return /^(.*?)\.should\./.exec(file.quote(site.span))?.[1] ?? operand;
}

/** Within the test, or within its process if that is the test. */
function executionsOf(stream: Stream, { id }: Located, { key, early, late }: Test): StepId[] {
  const steps: StepId[] = [];
  for (const [from, to] of key === '' ? [[0, Infinity]] : [...early.spans, ...late.spans])
    stream.forEachStep((step, site) => void (site === id && steps.push(step)), from, to);
  return steps;
}

/** Whether a value was read from a property that nothing had written. */
function isMissing({ trace }: Recording, stream: Stream, value: Origin): boolean {
  const first = copiesBehind(stream, trace.sites, value).at(-1) ?? 0;
  const known = stream.values.valueOf(value);
  const isUndefined = known?.type === 'primitive' && known.value === undefined;
  return isUndefined && trace.sites[stream.siteOf(first)]?.site.kind === 'read';
}

/** Nothing if no traced code had a part in it. */
export function findFailure(recording: Recording, test: Test): Finding | undefined {
  const stream = recording.streamNamed(test.stream);
  const { blame, message = '' } = test.failure ?? {};
  if (stream === undefined || blame === undefined) return undefined;
  const [error] = message.split('\n', 1);
  // The test of a re-run comes from another reading of the same notes.
  const notes = stream.notesOf('failure');
  const note =
    notes.find((each) => each.blame === blame) ??
    notes.find((each) => each.message === message && each.blame?.step === blame.step);
  const fault = note && !blame.compares ? findFault(recording, stream, note, blame.step, error) : undefined;
  // The finding of a test always has a step, which at the top level can only be the one before.
  const marked = fault && (fault.steps.at(0) ?? stream.ownStep(blame.step));
  if (fault && marked) return { ...fault, steps: [marked], test: test.name };
  let roots = rootsOf(recording, stream, blame);
  const step = stream.ownStep(blame.step || (roots.at(-1) ?? 0));
  const located = recording.trace.sites[stream.siteOf(step)];
  if (located === undefined) return undefined;

  const { site, file } = located;
  const executions = executionsOf(stream, located, test);
  const possible = stepsBehindAbsences(recording, stream, blame);
  roots.push(...possible);
  const common = {
    ...{ file, line: site.lines[0], stream, test: test.name, steps: [step], possible, warnings: [] },
    ...{ occurrence: Math.max(executions.indexOf(step) + 1, 1), occurrences: Math.max(executions.length, 1) },
  };
  if (!blame.compares) {
    return {
      ...common,
      kind: 'error',
      expression: file.quote(site.span),
      roots,
      values: [],
      error,
      isRaised: blame.raised,
    };
  }

  const matcher = file.source.text.slice(...(site.target ?? site.span)).replace(/^[^]*\)/, '');
  const isEquality = EQUALITY.test(matcher) && !NEGATION.test(matcher);
  const isOfSpy = blame.path !== undefined;
  // A matcher on a spy, and a query, say themselves what they compared.
  const isExplained = isOfSpy || blame.subject !== undefined;
  let [actual, expected] = [blame.actual, isEquality || isExplained ? blame.expected : undefined];
  const operands = operandsOf(recording, located);
  // Many write the expected value first.
  if (
    expected &&
    !isExplained &&
    !leavesFile(recording, stream, actual, located) &&
    leavesFile(recording, stream, expected, located)
  ) {
    [actual, expected] = [expected, actual];
    roots = [actual];
    operands.reverse();
  }
  const values = [stream.values.valueOf(actual)];
  return {
    ...common,
    kind: 'comparison',
    expression: isOfSpy ? `${subjectOf(operands[0], located)}${blame.path}` : (blame.subject ?? operands[0]),
    roots,
    values,
    keys: blame.keys,
    isUnwritten: (blame.lacks === true && actual === blame.actual) || isMissing(recording, stream, actual),
    expected: expected ? stream.values.valueOf(expected) : undefined,
  };
}
