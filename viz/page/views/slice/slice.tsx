// The main view: the question, the source, a panel beside it, and the slider.
import type { JSX } from 'preact';
import { missingSentence } from '../../../caveats.ts';
import type { Sliced } from '../../context.ts';
import { Timeline } from '../../data/timeline.ts';
import { useKeys } from '../../hooks.ts';
import { Choice, Prose } from '../../parts/controls.tsx';
import { FIRST_QUESTION } from '../../state.ts';
import { GraphPanel } from './graph.tsx';
import { NarrationPanel } from './narration.tsx';
import { ProgramPanel } from './program.tsx';
import { QuestionBar } from './question.tsx';
import { Slider } from './slider.tsx';
import { Source } from './source.tsx';
import { ValuesPanel } from './values.tsx';

const PANELS = [
  { value: 'graph', label: 'Graph' },
  { value: 'narration', label: 'Narration' },
  { value: 'values', label: 'Values' },
] as const;
/** It needs the parser, which only a live page can reach. */
const PROGRAM = { value: 'program', label: 'Program' } as const;

export function SliceView(sliced: Sliced): JSX.Element {
  const { live, state, change, run, slicing, file, line } = sliced;
  const [first] = slicing.findings;
  const timeline = Timeline.of(run, first?.stream ?? run.recording.streams[0]);
  const step = timeline.stopFrom(state.step || (first?.steps.at(-1) ?? Infinity));

  function visit(direction: number): void {
    const { lines } = slicing.data;
    const from = lines.findIndex((each) => each.file > file.path || (each.file === file.path && each.line >= line));
    const isBetween = lines[from]?.line !== line && direction > 0;
    const next = lines.at((from + (isBetween ? 0 : direction)) % lines.length);
    if (next !== undefined) change({ file: next.file, line: next.line });
  }
  useKeys({ n: () => visit(1), p: () => visit(-1), Escape: () => change(FIRST_QUESTION) });

  const notices = [
    ...slicing.findings.flatMap(({ warnings }) => warnings.map(({ message }) => `${message}.`)),
    ...[missingSentence(slicing.data) || []].flat(),
  ];
  const panel = state.panel === 'program' && !live ? 'graph' : state.panel;
  const tabs = (
    <Choice
      look="tabs"
      label="Panel"
      options={live ? [...PANELS, PROGRAM] : [...PANELS]}
      value={panel}
      onChange={(to) => change({ panel: to })}
    />
  );
  return (
    <>
      <QuestionBar {...sliced} />
      {notices.length > 0 && (
        <div class="notices" role="note">
          {notices.map((text) => (
            <p>
              <Prose text={text} />
            </p>
          ))}
        </div>
      )}
      <main class="split" data-wider={state.wider}>
        <Source {...sliced} now={state.step && step ? { stream: timeline.stream, step } : undefined} />
        <section class="pane">
          {panel === 'graph' && <GraphPanel {...sliced} tabs={tabs} />}
          {panel === 'narration' && <NarrationPanel {...sliced} tabs={tabs} />}
          {panel === 'values' && <ValuesPanel {...sliced} tabs={tabs} timeline={timeline} step={step} />}
          {panel === 'program' && <ProgramPanel {...sliced} live={live!} tabs={tabs} />}
        </section>
      </main>
      {step !== undefined && <Slider {...sliced} timeline={timeline} step={step} />}
    </>
  );
}
