// What a user can ask where the debugger has stopped, beyond what any debugger answers.
import { conditionsOn } from '../../commands/conditions.ts';
import type { Conversation } from '../../commands/conversation.ts';
import type { Slice, SuiteOptions } from '../../index.ts';
import { followPath } from '../../replay/evaluate.ts';
import type { Start } from '../../slicer/criteria/start.ts';
import { demand, refuse } from '../../support/problem.ts';
import { framesOf } from '../../trace/frames.ts';
import type { Moment } from '../../trace/trace.ts';
import { renderProblem } from '../../viz/problem.ts';
import type { Debuggee } from './debuggee.ts';

const QUESTION = /^\s*(why|force)(?:\s+([\w$#].*?))?\s*$/;

/** The last step of the statement that a frame is at, so that a question about that statement means this execution of it. */
export function endOfStatement({ replay }: Debuggee, { stream, step }: Moment): Moment {
  const calls = framesOf(replay.recording).callsIn(stream);
  const next = replay.stopsIn(stream).over(step);
  const isOwn = next !== undefined && calls.frameOf(next) === calls.frameOf(step);
  return { stream, step: isOwn ? next - 1 : calls.lastOf(calls.frameOf(step)) };
}

/** A variable or a property is asked about as it is now. Anything else must be a part of the frame's line. */
export function whyAtStop(
  conversation: Conversation,
  debuggee: Debuggee,
  { expression, frameId, signal }: { expression?: string; frameId?: number; signal?: AbortSignal },
): Promise<Slice> {
  const [{ located, line }, viewpoint] = [debuggee.frameOf(frameId), debuggee.viewpointOf(frameId)];
  const held = expression === undefined ? undefined : followPath(viewpoint, expression);
  const stream = viewpoint.recording.trace.streams.indexOf(viewpoint.stream);
  const start: Start = held
    ? {
        kind: 'held',
        stream,
        step: viewpoint.step,
        line,
        expression: expression!,
        origin: held.origin,
        value: held.value,
      }
    : { kind: 'line', file: located.file.path, line, expression, upTo: endOfStatement(debuggee, viewpoint) };
  return conversation.sliceIn(debuggee.last, { kind: 'plain', starts: [start] }, signal);
}

async function force(
  conversation: Conversation,
  debuggee: Debuggee,
  { argument, frameId, ...options }: { argument?: string; frameId?: number } & SuiteOptions,
): Promise<string> {
  demand(
    /^(true|false)?$/.test(argument ?? ''),
    `\`${argument}\` is no outcome`,
    'Write `force`, `force true` or `force false`.',
  );
  const [{ located, line }, viewpoint] = [debuggee.frameOf(frameId), debuggee.viewpointOf(frameId)];
  const [condition] = conditionsOn(viewpoint.recording, located.file.path, line, endOfStatement(debuggee, viewpoint));
  if (condition === undefined)
    refuse(
      'no-such-predicate',
      `Line ${line} has no condition that can be forced`,
      'Step to an `if`, a loop or a `?:`.',
    );
  // The condition is named by its place in the text that ran.
  const [change] = debuggee.last.changes;
  if (change !== undefined) refuse(change.code, change.message, 'Restart the debugger first.');
  const answer = await conversation.switch({
    ...options,
    force: `${condition.instanceName}=${argument ?? 'flip'}`,
    test: condition.test,
  });
  return (await answer.render('text')) + answer.warnings.map((each) => renderProblem(each, 'warning', false)).join('');
}

/** The answer to `why`, `why EXPRESSION`, `why N` or `force` in the console. Nothing if the text is an expression. */
export function answerInConsole(
  conversation: Conversation,
  debuggee: Debuggee,
  { expression: text, frameId }: { expression: string; frameId?: number },
  options: SuiteOptions,
): Promise<string> | undefined {
  const [, word, argument] = QUESTION.exec(text) ?? [];
  // The program may have a variable of that name.
  if (word === undefined || (argument === undefined && followPath(debuggee.viewpointOf(frameId), word)))
    return undefined;
  if (word === 'force') return force(conversation, debuggee, { ...options, argument, frameId });
  const { signal } = options;
  const asked = /^\d+$/.test(argument ?? '')
    ? conversation.why({ entry: Number(argument), signal })
    : whyAtStop(conversation, debuggee, { expression: argument, frameId, signal });
  return asked.then(async (slice) => {
    const story = await slice.render('text', { story: true, diverged: false });
    const warnings = slice.warnings.map((each) => renderProblem(each, 'warning', false)).join('');
    return warnings + story.replace(/`whyslice why N` goes on from an entry;.*/, '`why N` goes on from an entry.');
  });
}
