// The question that the slice answers, and the ways to change it.
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { isCritical } from '../../../../slicer/criteria/criterion.ts';
import type { SliceKind } from '../../../../slicer/result.ts';
import { clip, ordinal } from '../../../../support/wording.ts';
import { questionOf, shareOf } from '../../../heading.ts';
import { printable } from '../../../printable.ts';
import type { Sliced } from '../../context.ts';
import { evaluationsOf, previewOf, textOf } from '../../data/picks.ts';
import { useKeys, useLater } from '../../hooks.ts';
import { Choice, Menu, Prose } from '../../parts/controls.tsx';
import { AFRESH, FIRST_QUESTION, STORY } from '../../state.ts';

export const KIND_OPTIONS = [
  { value: 'data', label: 'Data', hint: 'Where the value came from' },
  { value: 'full', label: 'Full', hint: 'Also the conditions and calls that made those lines run' },
  { value: 'relevant', label: 'Relevant', hint: 'Also the conditions that kept other code from changing it' },
] as const;

export const COMBINE_OPTIONS = [
  { value: 'union', label: 'Union', hint: 'The lines in any of the slices' },
  { value: 'intersection', label: 'Intersection', hint: 'The lines in all of them' },
  { value: 'frequency', label: 'Frequency', hint: 'How many of them hold each line' },
] as const;

const DIRECTION_OPTIONS = [
  { value: 'backward', label: 'Causes' },
  { value: 'forward', label: 'Effects' },
  { value: 'both', label: 'Both' },
] as const;

const MOST_HEADINGS = 2;
/** On each side of the chosen one. */
const LISTED = 25;

export function Headings({ slicing, question }: Sliced): JSX.Element {
  const { criteria } = slicing.data;
  // "and 1 more" would take a row too.
  const texts = criteria.slice(0, criteria.length === MOST_HEADINGS + 1 ? undefined : MOST_HEADINGS).map(questionOf);
  return (
    <h1 aria-live="polite">
      {[question.problem ?? [], texts].flat().map((text) => (
        <span>
          <Prose text={text} />
        </span>
      ))}
      {criteria.length > texts.length && <small>and {criteria.length - MOST_HEADINGS} more</small>}
      {criteria.length === 0 && !question.problem && 'Click a value to slice from it.'}
    </h1>
  );
}

function Occurrences({ run, question, slicing, change }: Sliced): JSX.Element | null {
  const [pick] = question.picks;
  const [finding] = slicing.findings;
  const all = useMemo(() => ('span' in pick ? evaluationsOf(run, finding.file, pick) : []), [question]);
  // A finding counts within its process, and the menu goes through all of them.
  const occurrences = all.length || finding.occurrences;
  const occurrence =
    Math.max(
      all.findIndex(({ stream }) => stream === finding.stream),
      0,
    ) + finding.occurrence;
  const go = (to: number): void => {
    if (to >= 1 && to <= occurrences)
      change({ ...AFRESH, at: [textOf({ ...pick, occurrence: to, ...('until' in pick && { until: 0 }) })] });
  };
  useKeys({ ',': () => go(occurrence - 1), '.': () => go(occurrence + 1) });
  if (occurrences < 2) return null;
  const near = Array.from({ length: 2 * LISTED + 1 }, (_, i) => occurrence - LISTED + i);
  const far = Array.from({ length: 9 }, (_, i) => Math.round(((i + 1) * occurrences) / 10));
  const numbers = [...new Set([1, ...near, ...far, occurrences])]
    .filter((n) => n >= 1 && n <= occurrences)
    .sort((a, b) => a - b);
  const labelOf = (n: number): string =>
    `${ordinal(n)} of ${occurrences}${all[n - 1] ? `: ${printable(clip(previewOf(all[n - 1], 24), 28))}` : ''}`;
  return (
    <div class="segments">
      <button aria-label="Previous occurrence" disabled={occurrence === 1} onClick={() => go(occurrence - 1)}>
        ‹
      </button>
      <Menu
        label="Occurrence"
        options={numbers.map((n) => ({ value: String(n), label: labelOf(n) }))}
        value={String(occurrence)}
        onChange={(n) => go(Number(n))}
      />
      <button aria-label="Next occurrence" disabled={occurrence === occurrences} onClick={() => go(occurrence + 1)}>
        ›
      </button>
    </div>
  );
}

/** With `counts`, each says how many lines it has. */
export function Kinds({ question, state, change, counts = true }: Sliced & { counts?: boolean }): JSX.Element {
  const sizes = useLater(
    () => KIND_OPTIONS.map(({ value }) => (counts ? question.slicing(value, state.combine).data.lines.length : 0)),
    [question, state.combine],
  );
  const choose = (kind: SliceKind): void => change({ kind });
  useKeys({ d: () => choose('data'), f: () => choose('full'), r: () => choose('relevant') });
  const options = KIND_OPTIONS.map((option, i) => ({ ...option, ...(counts && { count: sizes?.[i] }) }));
  return <Choice label="Kind of slice" options={options} value={state.kind} onChange={choose} />;
}

function Criteria({ run, state, change }: Sliced): JSX.Element {
  const each = run.findings.map(({ test, file, line }, i) => ({
    value: String(i + 1),
    label: printable(
      clip(
        test === undefined || isCritical(run.findings[i])
          ? `${isCritical(run.findings[i]) ? 'critical at ' : ''}${file.path}:${line}`
          : test,
        50,
      ),
    ),
  }));
  const options = [{ value: '0', label: `All ${each.length} criteria` }, ...each];
  return (
    <Menu
      label="Criterion"
      options={options}
      value={String(state.only)}
      onChange={(only) => change({ ...AFRESH, only: Number(only), file: '' })}
    />
  );
}

function Runs({ report: { runs }, state, change }: Sliced): JSX.Element {
  const options = runs.map(({ forces }, value) => ({
    value,
    label: value === 0 ? 'As it is' : `Switched${runs.length > 2 ? ` ${value}` : ''}`,
    hint: forces.join(', '),
  }));
  return <Choice label="Run" options={options} value={state.run} onChange={(run) => change({ ...AFRESH, run })} />;
}

export function QuestionBar(sliced: Sliced): JSX.Element {
  const { report, state, change, run, question, slicing } = sliced;
  const { picks } = question;
  const { findings, data } = slicing;
  return (
    <section class="question">
      <Headings {...sliced} />
      <div class="controls">
        {report.runs.length > 1 && <Runs {...sliced} />}
        {picks.length === 0 && run.findings.length > 1 && <Criteria {...sliced} />}
        {picks.length === 1 && picks[0].kind !== 'mark' && findings.length === 1 && <Occurrences {...sliced} />}
        <Kinds {...sliced} />
        {findings.length > 1 && (
          <Choice
            label="Combination"
            options={[...COMBINE_OPTIONS]}
            value={state.combine}
            onChange={(combine) => change({ combine })}
          />
        )}
        {picks.length > 0 && (
          <Choice
            label="Direction"
            options={[...DIRECTION_OPTIONS]}
            value={state.direction}
            onChange={(direction) => change({ direction, hops: 0 })}
          />
        )}
        {findings.length > 0 && (
          <span class="share">
            {shareOf(data)}
            {run.isCut && ', in the part that is here'}
          </span>
        )}
        <span class="spacer" />
        {state.at.length > 0 && <button onClick={() => change(FIRST_QUESTION)}>First question</button>}
        {report.story && state.at.length + state.only > 0 && (
          <button onClick={() => change(STORY)}>Back to the story</button>
        )}
      </div>
    </section>
  );
}
