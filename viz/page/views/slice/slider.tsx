// Moves through the run, or through the steps of the slice alone.
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { describeStep } from '../../../../slicer/explain/describe.ts';
import { withRequest } from '../../../../slicer/explain/requests.ts';
import type { StepId } from '../../../../trace/format.ts';
import { printable } from '../../../printable.ts';
import type { Sliced } from '../../context.ts';
import type { Timeline } from '../../data/timeline.ts';
import { useKeys } from '../../hooks.ts';

export function Slider({
  slicing,
  state,
  change,
  timeline,
  step,
}: Sliced & { timeline: Timeline; step: StepId }): JSX.Element {
  const { stream } = timeline;
  const [keepsToSlice, setKeepsToSlice] = useState(false);
  const stops = useMemo(() => {
    const closures = slicing.closures.filter((closure) => closure.stream === stream);
    return keepsToSlice
      ? timeline.stops.filter((each) => closures.some(({ needs }) => needs.at(each) !== 0))
      : timeline.stops;
  }, [timeline, slicing, keepsToSlice]);
  const index = stops.findLastIndex((each) => each <= step);

  function go(to: number): void {
    if (stops[to] === undefined) return;
    const { file, site } = timeline.at(stops[to]);
    change({ step: stops[to], file: file.path, line: site.lines[0], ...(state.step === 0 && { panel: 'values' }) });
  }
  const [back, forward] = [(): void => go(stops[index] === step ? index - 1 : index), (): void => go(index + 1)];
  useKeys({ '[': back, ']': forward });
  const located = timeline.at(step);
  const description = printable(withRequest(stream, step, describeStep(located, stream, step)));

  return (
    <footer class="slider">
      <div class="segments">
        <button aria-label="Step back" onClick={back}>
          ‹
        </button>
        <button aria-label="Step forward" onClick={forward}>
          ›
        </button>
      </div>
      <input
        type="range"
        aria-label="Step of the run"
        min={0}
        max={stops.length - 1}
        value={index}
        onInput={({ currentTarget }) => go(currentTarget.valueAsNumber)}
      />
      <label>
        <input type="checkbox" checked={keepsToSlice} onChange={() => setKeepsToSlice(!keepsToSlice)} /> slice only
      </label>
      <output title={description}>
        <small>
          {index + 1} of {stops.length}
        </small>{' '}
        line {located.site.lines[0]}: <code>{description}</code>
      </output>
    </footer>
  );
}
