// What did not happen to a value. No step stands for that, so it is found by looking around the steps that did.
import { FIRST_SITE, Synthetic, UNWRITTEN, type StepId } from '../../trace/format.ts';
import type { Recording } from '../../trace/recording.ts';
import type { Located, Stream } from '../../trace/trace.ts';
import type { Finding } from '../criteria/criterion.ts';
import type { StoryEntry } from '../result.ts';

export interface Omission extends Pick<StoryEntry, 'kind' | 'detail'> {
  /** The site to tell it at. */
  located: Located;
  /** The step to go on from, which also places it in the story. */
  step: StepId;
}

/** A function that runs off its end leaves a Join of nothing, under the step that last governed its body. */
function missingReturn({ trace }: Recording, stream: Stream, step: StepId): Omission | undefined {
  const control = stream.ownStep(stream.controlOf(step));
  if (stream.siteOf(step) !== Synthetic.Join || stream.inputsOf(step).length > 0 || control === 0) return undefined;
  let inside = trace.sites[stream.siteOf(control)]!.site.kind === 'call' ? 0 : control;
  if (inside === 0)
    stream.forEachStep(
      (each, id) => (inside ||= id >= FIRST_SITE && stream.controlOf(each) === control ? each : 0),
      control,
      step,
    );
  const { site, file } = trace.sites[stream.siteOf(inside)] ?? {};
  if (inside === 0 || site?.owner === undefined) return undefined;
  const detail = `${file!.functionOf(site)} ended with no \`return\` → undefined`;
  return { kind: 'no-return', located: trace.sites[file!.source.firstSite + site.owner]!, step: control, detail };
}

/** `flow` holds the steps that the value has come through, from the criterion back. */
export function omissionsIn(recording: Recording, { stream }: Finding, flow: StepId[]): Omission[] {
  const given = flow.flatMap((step) =>
    stream
      .inputsOf(step)
      .filter((input) => input < -UNWRITTEN)
      .map(Math.abs),
  );
  return [...new Set([...flow, ...given])].flatMap((step) => missingReturn(recording, stream, step) ?? []);
}
