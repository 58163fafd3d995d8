// What is around every view: the bar at the top, notices, and the list of keys.
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useKeys } from '../hooks.ts';
import { STORY, type Change, type State, type View } from '../state.ts';
import { Choice, Prose } from './controls.tsx';
import { focusSource, useKeptFocus } from './focus.ts';

const NAMES: Record<View, string> = {
  ...{ edit: 'Edit', ranking: 'Suspects', matrix: 'Matrix', story: 'Story', slice: 'Slice' },
  ...{ compare: 'Compare', runs: 'Side by side', exercise: 'Exercise', differences: 'Differences' },
  ...{ static: 'Static', graphs: 'Graphs' },
};

const KEYS = [
  ['Click, Shift-click', 'slice from a value; add it to those chosen'],
  ['c', 'go to the source'],
  ['↑ ↓, ← →', 'in the source: go to a line, and to a value or a button on it'],
  ['Enter, Shift-Enter', 'on a value: as a click and a Shift-click'],
  ['n p', 'next and previous entry of the story, or line of the slice'],
  ['w', 'in the story: ask why, from the chosen entry'],
  ['s', 'back to the story'],
  ['d f r', 'data, full and relevant slice'],
  [', .', 'previous and next occurrence'],
  ['[ ]', 'step back and forward through the run'],
  ['− +', 'shrink and grow the graph by a hop'],
  ['Esc', 'back to the first question'],
  ['1 2 3 …', 'the views'],
];

const LESSON_KEY = ['l', 'go back to the lesson'];

function useIsDark(theme: State['theme']): boolean {
  const [query] = useState(() => matchMedia('(prefers-color-scheme: dark)'));
  const [prefers, setPrefers] = useState(query.matches);
  query.onchange = () => setPrefers(query.matches);
  return theme === 'system' ? prefers : theme === 'dark';
}

interface Props {
  views: View[];
  state: State;
  change: Change;
  notices: string[];
  /** Stands beside every view. */
  lesson?: ComponentChildren;
  children: ComponentChildren;
}

export function Frame({ views, state: { view, theme, size }, change, notices, lesson, children }: Props): JSX.Element {
  const help = useRef<HTMLDialogElement>(null);
  const isDark = useIsDark(theme);
  useKeptFocus();
  useLayoutEffect(() => {
    Object.assign(document.documentElement.dataset, { theme: isDark ? 'dark' : 'light', size });
  }, [isDark, size]);
  const showHelp = (): void => help.current!.showModal();
  const show = (to: View): void => change(to === 'story' ? STORY : { view: to });
  useKeys({
    '?': showHelp,
    c: focusSource,
    ...Object.fromEntries(views.map((each, i) => [i + 1, () => show(each)])),
    ...(views.includes('story') && { s: () => show('story') }),
  });

  return (
    <>
      <header class="top">
        <span class="brand">
          <b>why</b>slice
        </span>
        <Choice
          look="tabs"
          label="View"
          options={views.map((value) => ({ value, label: NAMES[value] }))}
          value={view}
          onChange={show}
        />
        <span class="spacer" />
        <button
          aria-pressed={size === 'projector'}
          onClick={() => change({ size: size === 'desk' ? 'projector' : 'desk' })}
        >
          Projector
        </button>
        <button aria-pressed={isDark} onClick={() => change({ theme: isDark ? 'light' : 'dark' })}>
          Dark
        </button>
        <button onClick={showHelp}>Keys</button>
      </header>
      <div class="desk">
        {lesson}
        <div class="work">
          {notices.length > 0 && (
            <div class="notices" role="note" tabIndex={0}>
              {notices.map((text) => (
                <p>
                  <Prose text={text} />
                </p>
              ))}
            </div>
          )}
          {children}
        </div>
      </div>
      <dialog ref={help} aria-label="Keys" onKeyDown={(event) => event.stopPropagation()}>
        <dl>
          {[...KEYS, ...(lesson ? [LESSON_KEY] : [])].flatMap(([keys, meaning]) => [
            <dt>{keys}</dt>,
            <dd>{meaning}</dd>,
          ])}
        </dl>
        <button onClick={() => help.current!.close()}>Close</button>
      </dialog>
    </>
  );
}
