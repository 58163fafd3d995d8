// A failure may be about a node that was never rendered, or an update that never came. No step stands for either, so
// the slice takes in the decisions that may have kept it from happening.
import { ObjectKind, type StepId } from '../../trace/format.ts';
import type { Recording } from '../../trace/recording.ts';
import type { Absence, Blame } from '../../trace/test-notes.ts';
import type { Located, Stream } from '../../trace/trace.ts';
import { Closure } from '../closure/backward.ts';

/** A verdict or a list decides what is rendered. A text, a number or an element is what is rendered. */
function returnsDecision(stream: Stream, step: StepId, { site, file }: Located): boolean {
  const value = stream.values.valueOf(step);
  const text = file.source.text.slice(...(site.operand ?? site.span));
  if (value === undefined) return !/^\(?\s*</.test(text);
  if (value.type === 'object') return stream.values.typeOf(value).kind === ObjectKind.Array;
  if (value.type !== 'primitive') return false;
  // A call that gives nothing is made for its effect, and `return null` is told by its condition.
  return typeof value.value === 'boolean' || (value.value === undefined && !text.endsWith(')'));
}

/** JSX takes only a name with a capital for a component. An event renders those again, but they do not handle it. */
const isInComponent = ({ site, file }: Located): boolean => /^[A-Z]\w*(\.render)?$/.test(file.functionOf(site) ?? '');

function stepsOf({ trace }: Recording, stream: Stream, { during, isHandling }: Absence): StepId[] {
  const steps: StepId[] = [];
  const visit = (step: StepId, id: number): void => {
    const located = trace.sites[id];
    if (located === undefined) return;
    const { kind } = located.site;
    const decides =
      kind === 'predicate' || kind === 'throw' || (kind === 'return' && returnsDecision(stream, step, located));
    // A handler may also have changed the wrong thing, or given a framework what it had already.
    const acts = kind === 'write' || kind === 'call' || kind === 'argument';
    if (decides || (isHandling && acts && !isInComponent(located))) steps.push(step);
  };
  stream.forEachStep(visit, ...during);
  return steps;
}

export function stepsBehindAbsences(recording: Recording, stream: Stream, { actual, absences = [] }: Blame): StepId[] {
  if (absences.length === 0) return [];
  const { needs } = new Closure(recording.trace, stream, 'data', [actual]);
  const steps = absences.filter(({ step }) => needs.at(step) !== 0).flatMap((each) => stepsOf(recording, stream, each));
  return [...new Set(steps)];
}
