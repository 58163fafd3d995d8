// Starts the tracer in this realm, whether that is in Node or in a browser.
import { ARITY_BITS } from '../trace/format.ts';
import type { ScopeId } from '../trace/test-notes.ts';
import { adoptContext, blame, confirm, tests } from './calls/assertions.ts';
import { calleeOf } from './calls/callee.ts';
import { forgetErrors, noteFault, originOfError } from './calls/exceptions.ts';
import { frame } from './calls/invocation.ts';
import { leaveRequest, serve, wroteOutput } from './calls/outputs.ts';
import { adoptSink } from './calls/sinks.ts';
import { disguiseFunctionText } from './disguise/function-text.ts';
import { disguiseStacks } from './disguise/stack.ts';
import { beginHistory } from './dom/history.ts';
import { host, setHost, type Host } from './host.ts';
import { isObject, SafeMap, toText, type AnyFunction } from './intrinsics.ts';
import { reportExit, reportUncaught } from './links/endings.ts';
import { installModels } from './models/table.ts';
import { probes } from './probes/index.ts';
import { required } from './probes/modules.ts';
import { warmUp } from './probes/warm-up.ts';
import { finishWatches, saveWatches } from './probes/watch.ts';
import { errorLabel } from './record/labels.ts';
import { redacted } from './record/redaction.ts';
import { renewForTest, startRenewals } from './record/renewal.ts';
import { note } from './record/sink.ts';
import { flush, hasUnflushed, startRecording, wordsLogged } from './record/steps.ts';
import type { Runtime, Tracer } from './runtime.ts';
import { moveTo, noteUsage, steer } from './steering/steer.ts';

const texts = new SafeMap<number, string | undefined>();

function originalText(callee: AnyFunction, text: string): string {
  const site = calleeOf(callee).tag >> ARITY_BITS;
  if (site === 0) return text;
  if (!texts.has(site)) texts.set(site, host.textOf(site));
  return texts.get(site) ?? text;
}

let spanStart = 0;

function attribute(scope: ScopeId): void {
  saveWatches();
  const now = wordsLogged();
  if (tests.scope !== 0 && now > spanStart) note({ type: 'span', scope: tests.scope, from: spanStart, to: now });
  spanStart = now;
  tests.scope = scope;
}

function save(): void {
  serve();
  attribute(tests.scope);
  if (hasUnflushed()) flush();
}

const tracer: Omit<Tracer, 'childStarting' | 'traffic'> = {
  beginTest() {
    frame.invocation = undefined;
    tests.start = wordsLogged();
    forgetErrors();
    beginHistory();
    renewForTest();
  },
  adoptContext,
  blame,
  confirm,
  required,
  adoptSink,
  wroteOutput,
  serve,
  leaveRequest,
  noteUncaught(error, at) {
    const step = originOfError(error, undefined);
    noteFault(error);
    reportUncaught(step);
    note({ type: 'uncaught', step, error: redacted(isObject(error) ? errorLabel(error) : toText(error)), at });
  },
};

/** What the tracer knows of the place that it runs in. */
export interface Surroundings {
  /** Adds models to those of the language. */
  model(): void;
  /** Is called once steps can be recorded. */
  link(): void;
  /** Missing where there are no processes and no servers, so that nothing calls them. */
  tracer?: Pick<Tracer, 'childStarting' | 'traffic'>;
}

/** @startup */
export function startTracer(given: Host, surroundings: Surroundings): Runtime {
  setHost(given);
  disguiseFunctionText(Function.prototype, originalText);
  disguiseStacks();
  installModels();
  surroundings.model();
  warmUp();
  startRenewals();
  startRecording();
  surroundings.link();
  const finish = (): void => {
    finishWatches();
    reportExit();
    leaveRequest();
    attribute(tests.scope);
    flush();
    noteUsage();
    note({ type: 'end' });
  };
  return {
    probes,
    note,
    attribute,
    save,
    idle: save,
    finish,
    tracer: { ...tracer, ...surroundings.tracer! },
    steerer: { steer, moveTo },
  };
}
