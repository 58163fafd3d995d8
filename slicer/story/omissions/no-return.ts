// A value that is undefined because a function ended without giving one.
import { Synthetic, type StepId } from '../../../trace/format.ts';
import { definedName } from '../../../trace/sites.ts';
import { contains } from '../../../trace/spans.ts';
import type { Located } from '../../../trace/trace.ts';
import { asRun, isUndefined, textOf } from './steps.ts';
import type { Omission, Surroundings } from './surroundings.ts';

/** Finding the function of an ending takes a pass over its steps, so only the nearest are looked at. */
const MOST_ENDINGS = 20;
const LAST_NAME = /[\w$#]+$/;

/** A function that gives no value leaves a Join of nothing, under the step that last governed its body. */
function isEnding(around: Surroundings, step: StepId): boolean {
  const { stream } = around;
  const isEmpty = stream.siteOf(step) === Synthetic.Join && stream.inputsOf(step).length === 0;
  return isEmpty && stream.controlOf(step) > 0 && isUndefined(around.valueOf(step));
}

/** A function that takes no step is known only by where its callee was written, or by its name. */
function steplessCallee(around: Surroundings, entry: StepId): Located | undefined {
  const { recording, stream } = around;
  const { counts } = recording.counts.get(stream)!;
  const sites = recording.trace.sites.flatMap((each) => (each ? asRun(each) : []));
  const running = new Set(sites.filter(({ id }) => counts[id] > 0).map((each) => around.ownerOf(each)));
  const stepless = sites.filter((each) => each.site.kind === 'function' && !running.has(each));
  const call = around.at(entry);
  const maker =
    call?.site.kind === 'read' ? undefined : around.at(around.copiesBehind(stream.inputsOf(entry)[0] ?? 0).at(-1) ?? 0);
  const written = stepless.filter(({ file, site }) => file === maker?.file && contains(maker.site.span, site.span));
  const name = call && LAST_NAME.exec(textOf(call, call.site.target ?? call.site.span))?.[0];
  const named = (written.length > 0 ? written : stepless).filter(
    ({ site }) => LAST_NAME.exec(definedName(site))?.[0] === name,
  );
  return [written, named, named.filter(({ file }) => file === call?.file)].find((all) => all.length === 1)?.[0];
}

/** Whether a result is used that the function never gives, however it ends. One that does nothing is a placeholder. */
function neverReturns(around: Surroundings, definition: Located, entry: StepId): boolean {
  const isOwn = (each: Located): boolean => around.ownerOf(each) === definition;
  const own = around.sitesBeside(definition).filter(isOwn);
  if (own.length === 0 || own.some(({ site }) => site.kind === 'return')) return false;
  // Code that is handed a callback often lets it choose whether to give a result.
  const isBuiltIn = around.stream.siteOf(entry) === Synthetic.Builtin;
  const callee = around.copiesBehind(around.stream.inputsOf(entry)[0] ?? 0);
  return (
    isBuiltIn ||
    (around.at(entry)?.site.kind === 'call' && !callee.some((step) => around.at(step)?.site.kind === 'argument'))
  );
}

function missingReturn(around: Surroundings, ending: StepId): Omission | undefined {
  const { stream } = around;
  const control = stream.controlOf(ending);
  const decision = around.at(control)?.site.kind === 'predicate' ? control : 0;
  const last = around.lastUnder(control, ending) || decision;
  const inside = around.at(last);
  const definition = inside ? around.ownerOf(inside) : steplessCallee(around, control);
  const step = last || stream.ownStep(control);
  if (definition === undefined || step === 0) return undefined;
  // A generator's end is no missing result.
  if (around.sitesBeside(definition).some((each) => each.site.kind === 'yield' && around.ownerOf(each) === definition))
    return undefined;
  if (!around.exposed.has(ending) && !neverReturns(around, definition, control)) return undefined;

  const located = around.shown(definition);
  const isBare = inside?.site.kind === 'jump' && textOf(inside, inside.site.span).startsWith('return');
  const how = isBare
    ? `at a bare \`return\` (${around.placeOf(last, located)})`
    : `with no \`return\`${decision === 0 ? '' : ` after the test at ${around.placeOf(decision, located)}`}`;
  const detail = `${definedName(located.site) || 'the function'} ended ${how} → undefined`;
  return { kind: 'no-return', located, step, detail };
}

export function missingReturns(around: Surroundings): Omission[] {
  const endings = [...around.steps].filter((step) => isEnding(around, step));
  return endings.slice(0, MOST_ENDINGS).flatMap((step) => missingReturn(around, step) ?? []);
}
