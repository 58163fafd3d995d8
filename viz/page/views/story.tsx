// The story of the report's own question, beside the source, the stack and the variables at the chosen entry.
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { isCritical } from '../../../slicer/criteria/criterion.ts';
import { LineIndex } from '../../../support/line-index.ts';
import { plural } from '../../../support/wording.ts';
import { FIRST_SITE } from '../../../trace/format.ts';
import type { ShownStory } from '../../html/report.ts';
import { printable } from '../../printable.ts';
import { cursorOf, type Shown, type Sliced } from '../context.ts';
import { textOf } from '../data/picks.ts';
import { PageQuestion } from '../data/question.ts';
import type { Run } from '../data/run.ts';
import { Text } from '../data/text.ts';
import { Timeline } from '../data/timeline.ts';
import { useKeys } from '../hooks.ts';
import { Code } from '../parts/code.tsx';
import { classes, Prose } from '../parts/controls.tsx';
import { FIRST_QUESTION, STORY, type Change, type State } from '../state.ts';
import { Slider } from './slice/slider.tsx';
import { Source } from './slice/source.tsx';
import { ValuesPanel } from './slice/values.tsx';

type Props = Shown & Pick<Sliced, 'onForce'> & { run: Run; story: ShownStory };

function Opening({ story: { opening } }: Props): JSX.Element {
  const [first, ...wrong] = opening;
  return (
    <section class="question opening">
      <h1>
        {wrong.length === 0 ? <Prose text={first} /> : <span class="bad">{printable(first)}</span>}
        {wrong.map((text) => (
          <code class="wrong">{printable(text.trim())}</code>
        ))}
      </h1>
    </section>
  );
}

function Entries({ story, state, change }: Props): JSX.Element {
  const { entries } = story;
  const list = useRef<HTMLOListElement>(null);
  const texts = useMemo(
    () => entries.map(({ file, code }) => Text.of({ path: file, lines: new LineIndex(code) })),
    [entries],
  );
  useLayoutEffect(() => {
    const chosen = list.current!.querySelector('.marked');
    // On a phone the source is under the story, and this brings both into sight.
    chosen?.closest('main')!.scrollIntoView();
    chosen?.scrollIntoView({ block: 'nearest' });
    if (list.current!.contains(document.activeElement)) chosen?.querySelector('button')!.focus();
  }, [state.entry]);

  const choose = (entry: number): void => change({ ...STORY, entry: Math.min(Math.max(entry, 0), entries.length) });
  function askWhy(entry: number): void {
    const { file, mark } = entries[entry - 1];
    const at = [textOf({ kind: 'mark', file, mark, occurrence: 0 })];
    change({ ...FIRST_QUESTION, view: 'slice', direction: 'backward', kind: story.kind, entry, at });
  }
  function move(event: KeyboardEvent): void {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (by === undefined) return;
    event.preventDefault();
    choose(state.entry + by);
  }
  useKeys({
    n: () => choose(state.entry + 1),
    p: () => choose(state.entry - 1),
    w: () => entries[state.entry - 1] && askWhy(state.entry),
  });

  return (
    <ol class="story scrolls" aria-label="Story" ref={list} onKeyDown={move}>
      {entries.map(({ kind, file, line, function: home, detail, remarks }, i) => (
        <li class={classes(i + 1 === state.entry && 'marked')} data-kind={kind} onClick={() => choose(i + 1)}>
          <span class="ordinal">{i + 1}</span>
          <div>
            <button
              class="place"
              aria-current={i + 1 === state.entry}
              title={printable(`Show this step of ${home ?? 'the top level'}`)}
            >
              {printable(`${file}:${line}`)}
            </button>
            <Code text={texts[i]} line={1} />
            <p class="workings">
              <code>{printable(detail)}</code> {remarks.length > 0 && <small>({printable(remarks.join('; '))})</small>}
            </p>
          </div>
          <button
            class="why"
            aria-label={`Why, from entry ${i + 1}`}
            title="Slice from this value"
            onClick={(event) => (event.stopPropagation(), askWhy(i + 1))}
          >
            Why?
          </button>
        </li>
      ))}
    </ol>
  );
}

/** What the story leaves out, and the ways to it. */
function Rest({ run, story: { entries, told, kind, lines, missing }, change }: Props): JSX.Element {
  const others = [...run.findings.entries()].filter(([i, finding]) => i !== told && !isCritical(finding));
  const areTests = run.findings.every((each) => each.test && (each.kind === 'comparison' || each.kind === 'error'));
  // The critical predicates of a search are no part of the story's slice.
  const whole = run.findings.some(isCritical) ? told + 1 : 0;
  const show = (only: number): void => change({ ...FIRST_QUESTION, view: 'slice', kind, only });
  return (
    <footer class="rest scrolls">
      {missing && (
        <p class="caveat" role="note">
          <Prose text={missing} />
        </p>
      )}
      {others.length > 0 && (
        <p>
          {areTests
            ? `${plural(others.length, 'more failing test')}, maybe with another cause:`
            : `This is the story of one criterion. The slice also has:`}
          {others.map(([i, { test, file, line, expression }]) => (
            <button class="other" title="Show its slice" onClick={() => show(i + 1)}>
              {printable(areTests ? `✗ ${test}` : `${expression} at ${file.path}:${line}`)}
            </button>
          ))}
        </p>
      )}
      <p>
        {entries.length} of <button onClick={() => show(whole)}>{plural(lines, 'line')} in the slice</button>. Click an
        entry, or press n and p, to see its step.
      </p>
    </footer>
  );
}

export function StoryView(props: Props): JSX.Element {
  const { run, story, onForce } = props;
  const entry = story.entries[props.state.entry - 1] as ShownStory['entries'][0] | undefined;
  const finding = run.findings[story.told];
  const { stream, step: marked } = (entry && run.markAt(entry.mark)) ?? { stream: finding.stream, step: 0 };
  const state: State = {
    ...props.state,
    ...{ at: [], only: run.findings.length > 1 ? story.told + 1 : 0, kind: story.kind },
    ...(entry && props.state.file === '' && { file: entry.file, line: entry.line }),
  };
  const question = useMemo(() => new PageQuestion(run, state), [run]);
  const slicing = question.slicing(state.kind, 'union');
  const timeline = Timeline.of(run, stream);
  // An entry may be a read or an argument, at which the slider makes no stop.
  const isAtMark = state.step === 0 && marked > 0 && stream.siteOf(marked) >= FIRST_SITE;
  const step = isAtMark ? marked : timeline.stopFrom(state.step || marked || (finding.steps.at(-1) ?? Infinity));

  // Another question is answered in the view of slices, so that this story cannot pass for its story.
  const change: Change = (changes) => props.change('at' in changes ? { ...changes, view: 'slice' } : changes);
  const sliced: Sliced = {
    ...{ ...props, state, change, question, slicing, ...cursorOf({ state, run, slicing }) },
    onForce: onForce && ((instance) => (props.change({ view: 'slice' }), onForce(instance))),
  };
  return (
    <>
      <Opening {...props} />
      <main class="split with-story">
        <section class="pane">
          <Entries {...props} />
          <Rest {...props} />
        </section>
        <div class="moment">
          <Source {...sliced} now={step && (entry || state.step) ? { stream, step } : undefined} />
          <section class="pane">
            <ValuesPanel {...sliced} timeline={timeline} step={step} />
          </section>
        </div>
      </main>
      {step !== undefined && <Slider {...sliced} timeline={timeline} step={step} />}
    </>
  );
}
