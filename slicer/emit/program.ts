// Chooses the statements with which a slice runs by itself. Its caller brings the parser and the runs, as a page has neither.
import type { Span, StepId } from '../../trace/format.ts';
import { preview } from '../../trace/preview.ts';
import { isOptionalParameter } from '../../trace/sites.ts';
import type { Located } from '../../trace/trace.ts';
import type { Closure } from '../closure/backward.ts';
import { closuresOf } from '../closure/sweep.ts';
import type { Finding } from '../criteria/criterion.ts';
import { contributionsOf } from '../explain/lines.ts';
import type { Emitted } from '../result.ts';
import type { Slicing } from '../slicing.ts';
import type { Pruned } from './prune.ts';
import { isSameValue } from './same-value.ts';

/** Does what `prune` does, to the file of the slice. */
export type Pruner = (wanted: Span[], ran: Span[]) => Promise<Pruned>;

/** Why a slice cannot be a program, if it cannot. */
export function obstacleTo({ recording, findings: [finding] }: Slicing): string | undefined {
  if (recording.trace.files.length > 1 || recording.streams.length > 1)
    return 'The program has more than one file, or more than one process';
  return finding.values.includes(undefined) ? 'The criterion has no value to compare' : undefined;
}

/** What the criterion gives in the pruned program, unless that is the same as in the whole one. */
export function differenceOf({ stream, values }: Finding, original: Finding): string | undefined {
  const isSame = values.every((value, i) =>
    isSameValue([stream.values, original.stream.values], value!, original.values[i]!),
  );
  return isSame ? undefined : `it gives ${values.map((value) => preview(stream.values, value!)).join(', ')}`;
}

function pruneTo(slicing: Slicing, prune: Pruner, closures: Closure[], held: Located[] = []): Promise<Pruned> {
  const { recording, findings } = slicing;
  const [{ file, stream, steps }] = findings;
  const asked = steps.map((step) => recording.trace.sites[stream.siteOf(step)]!);
  const sliced = contributionsOf(recording, closures).sites.map(({ located }) => located);
  const ran = recording.trace.sitesOf(file).filter(({ id }) => recording.countOf(id) > 0);
  const spansOf = (some: Located[]): Span[] => some.map(({ site }) => site.span);
  return prune(spansOf([...asked, ...held, ...sliced]), spansOf(ran));
}

/** A statement runs each time that its turn comes, so each of those times needs its causes (Korel and Laski 1988). */
async function widened(slicing: Slicing, prune: Pruner, pruned: Pruned): Promise<Pruned> {
  const { recording, findings } = slicing;
  const [finding] = findings;
  const { file, stream } = finding;
  const held = recording.trace.sitesOf(file).filter(({ site }) => pruned.holds(site.span));
  const ids = new Set(held.map(({ id }) => id));
  const roots: StepId[] = [...finding.roots];
  stream.forEachStep((step, id) => void (ids.has(id) && roots.push(step)), 0, stream.endOf(finding.steps.at(-1)!));
  const wider = await pruneTo(slicing, prune, closuresOf(recording, 'relevant', [{ ...finding, roots }]), held);
  return wider.text === pruned.text ? pruned : widened(slicing, prune, wider);
}

/** The statements of the slice, and the declarations and jumps that those need. It may give another value. */
export const programOf = (slicing: Slicing, prune: Pruner): Promise<Pruned> =>
  pruneTo(slicing, prune, slicing.closures);

/** `faultOf` runs a program, and says how it fails to give the criterion's value. */
export async function checkedProgramOf(
  slicing: Slicing,
  prune: Pruner,
  faultOf: (pruned: Pruned) => Promise<string | undefined>,
): Promise<Emitted> {
  const { recording, findings, data } = slicing;
  let pruned = await programOf(slicing, prune);
  let fault = await faultOf(pruned);
  if (fault !== undefined) {
    const wider = await widened(slicing, prune, pruned);
    if (wider !== pruned) fault = await faultOf((pruned = wider));
  }
  if (fault !== undefined) {
    const why =
      'It may depend on something that whyslice does not trace, such as a file, or on how many random numbers were drawn';
    return { added: [], reason: `With only the statements of the slice, ${fault}. ${why}` };
  }
  const inSlice = new Set(data.lines.map(({ line }) => line));
  const withCode = new Set(
    recording.trace
      .sitesOf(findings[0].file)
      .flatMap(({ site }) => (site.kind === 'function' || isOptionalParameter(site) ? [] : site.lines[0])),
  );
  const added = pruned.lines.filter((line) => !inSlice.has(line) && withCode.has(line));
  return { text: pruned.text, line: pruned.lines.indexOf(findings[0].line) + 1, added };
}
