// Rendering is always the last thing to happen to a wrong value, so that says nothing against the code which only hands
// the value to a framework, or puts it into markup.
import { closuresOf } from '../slicer/closure/sweep.ts';
import type { Finding } from '../slicer/criteria/criterion.ts';
import { recordsValue } from '../slicer/criteria/sites.ts';
import { contributionsOf } from '../slicer/explain/lines.ts';
import { passesElement } from '../slicer/story/jsx.ts';
import type { Statements } from '../spectrum/statements.ts';
import { groupBy } from '../support/maps.ts';
import type { Recording } from '../trace/recording.ts';
import { isJsx, isTag, startsIteration } from '../trace/sites.ts';
import { isSameSpan } from '../trace/spans.ts';
import type { Located } from '../trace/trace.ts';

const FRAMEWORK = /^(?:react|react-dom|preact|svelte|vue|@vue\/.*)$/;

function computesNothing(located: Located): boolean {
  const { site } = located;
  if (site.kind === 'predicate') return false;
  if (site.kind === 'call') return startsIteration(site);
  const used = site.inputs.slice(site.address).flat();
  const isOfPattern = site.kind === 'write' && isSameSpan(site.target, site.span);
  if (used.length === 0 || isOfPattern || isTag(site) || /^(read|parameter)$/.test(site.kind)) return true;
  return passesElement(located) || used.some((span) => recordsValue(located, span));
}

/** `times` without the statements whose only part in the failure was to pass values on for rendering. */
export function withoutRendering(
  times: Map<number, number>,
  recording: Recording,
  statements: Statements,
  finding: Finding | undefined,
): Map<number, number> {
  const calls = finding?.stream.notesOf('package').filter(({ name }) => FRAMEWORK.test(name)) ?? [];
  const intoFramework = new Set(calls.map(({ site }) => site));
  if (finding === undefined || intoFramework.size === 0) return times;
  const { sites } = contributionsOf(recording, closuresOf(recording, 'relevant', [finding]));
  const byStatement = groupBy(
    sites.map(({ located }) => located),
    ({ file, site }) => statements.around(file.path, site.span)?.index,
  );
  const onlyRenders = (all: Located[] = []): boolean =>
    all.some(({ id, site }) => isJsx(site) || intoFramework.has(id)) &&
    all.every((each) => intoFramework.has(each.id) || computesNothing(each));
  return new Map([...times].filter(([index]) => !onlyRenders(byStatement.get(index))));
}
