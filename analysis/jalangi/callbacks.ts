// Jalangi2's callback API, as one analysis on whyslice's hooks.
import type { Analysis, FunctionEvent, ScriptEvent, SourceSite, ValueEvent, VariableEvent } from '../hooks/api.ts';
import { siteAt, type Site } from '../hooks/sites.ts';
import { append, matches, SafeWeakMap, some } from '../intrinsics.ts';
import { detailsOf, operatorHooks, resultOf, tell } from './operators.ts';
import { beginScript, sandbox } from './sandbox.ts';

const passing =
  (name: string) =>
  (event: ValueEvent): void =>
    void (event.value = resultOf(tell(name, event.site, event.value), event.value));

const isGlobal = ({ scope, name }: VariableEvent): boolean => scope === 'global' || name === 'arguments';
const wrapped = ({ threw, error }: ScriptEvent): object | undefined => (threw ? { exception: error } : undefined);

function takeEnding(event: ScriptEvent, answer: Record<string, never>): void {
  const exception = answer.wrappedExceptionVal as { exception: unknown } | undefined;
  event.threw = exception !== undefined;
  event.error = exception?.exception;
  event.again = answer.isBacktrack;
}

/** The frames that are running, each with what it has declared. Analyses keep a stack, which a suspension must pop. */
const running: ScriptEvent[] = [];
const declared = new SafeWeakMap<ScriptEvent, { site: SourceSite; name: string }[]>();
const isScript = ({ site }: ScriptEvent): boolean => detailsOf(site).scope === 'file';
/** For a private accessor, which nothing can get hold of. */
const unknownFunction = (): void => {};
let evaluating: SourceSite | undefined;

function enter(frame: ScriptEvent): void {
  const { site, callee, receiver, args } = frame as FunctionEvent;
  append(running, frame);
  if (isScript(frame)) tell('scriptEnter', site, site.file, site.file);
  else tell('functionEnter', site, callee ?? unknownFunction, receiver, args);
}

function leave(frame: ScriptEvent, result: unknown): ReturnType<typeof tell> {
  if (running.length > 0) running.length--;
  return isScript(frame)
    ? tell('scriptExit', frame.site, wrapped(frame))
    : tell('functionExit', frame.site, result, wrapped(frame));
}

export const jalangiHooks: Analysis = {
  ...operatorHooks,
  ...{ condition: passing('conditional'), return: passing('_return'), throw: passing('_throw') },
  ...{ forIn: passing('forinObject'), with: passing('_with') },
  /** @startup */
  start() {
    const { analysis } = sandbox;
    return analysis?.onReady && new Promise((resolve) => analysis.onReady!(resolve));
  },
  end: () => void sandbox.endExecution(),
  endExpression: ({ site }) => void tell('endExpression', site),

  literal(event) {
    const { holder, hasAccessors = false } = detailsOf(event.site);
    const site = holder === undefined ? event.site : siteAt((event.site as Site).script.source.firstSite + holder);
    event.value = resultOf(tell('literal', site, event.value, hasAccessors), event.value);
  },
  declare(event) {
    const { site, name, value, kind, index } = event;
    const frame = running[running.length - 1] as ScriptEvent | undefined;
    if (frame && detailsOf(frame.site).canSuspend) {
      const names = declared.get(frame) ?? declared.set(frame, []).get(frame)!;
      if (!some(names, (each) => each.name === name)) append(names, { site, name });
    }
    const isArgument = kind === 'parameter' || kind === 'arguments';
    event.value = resultOf(tell('declare', site, name, value, isArgument, index, kind === 'catch'), value);
  },
  read(event) {
    const { site, name, value, scope } = event;
    event.value = resultOf(tell('read', site, name, value, isGlobal(event), scope === 'file'), value);
  },
  write(event) {
    const { site, name, value, previous, scope } = event;
    event.value = resultOf(tell('write', site, name, value, previous, isGlobal(event), scope === 'file'), value);
  },

  scriptEnter(event) {
    beginScript(event.site, matches(/^eval(Indirect)?$/, event.site.file) ? evaluating : undefined);
    enter(event);
  },
  scriptExit(event) {
    const answer = leave(event, undefined);
    if (answer) takeEnding(event, answer);
  },
  functionEnter: enter,
  functionExit(event) {
    const answer = leave(event, event.result);
    if (!answer) return;
    event.result = answer.returnVal;
    takeEnding(event, answer);
  },
  suspend: ({ frame, value }) => void leave(frame, value),
  resume({ frame }) {
    enter(frame);
    const names = declared.get(frame) ?? [];
    for (let i = 0; i < names.length; i++) tell('declare', names[i].site, names[i].name, undefined, false, -1, false);
  },

  beforeCode(event) {
    evaluating = event.site;
    const answer = tell('instrumentCodePre', event.site, event.code, event.isDirect);
    if (answer) ({ code: event.code, skip: event.skip } = answer);
  },
  code(event) {
    event.code = resultOf(
      tell('instrumentCode', event.site, event.code, undefined, event.isDirect),
      event.code,
    ) as string;
  },
};
