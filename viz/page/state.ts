// All that the reader has chosen. It is kept in the URL, so that a link or the Back button brings it back.
import { useCallback, useEffect, useRef, useState } from 'preact/hooks';
import { COMBINATIONS, DIRECTIONS, KINDS } from '../../slicer/result.ts';
import { GRAPH_KINDS } from '../function-graphs.ts';
import type { Report } from '../html/report.ts';
import { LIVE_DEFAULTS, LIVE_REMEMBERED, type LiveState } from './live/state.ts';

const CHOICES = {
  view: [
    'story',
    'slice',
    'compare',
    'runs',
    'differences',
    'ranking',
    'matrix',
    'exercise',
    'edit',
    'static',
    'graphs',
  ],
  panel: ['graph', 'narration', 'values', 'program'],
  graph: GRAPH_KINDS,
  lesson: ['open', 'folded'],
  kind: KINDS,
  direction: DIRECTIONS,
  combine: COMBINATIONS,
  nodes: ['statement', 'step'],
  theme: ['system', 'light', 'dark'],
  size: ['desk', 'projector'],
  wider: ['source', 'panel'],
} as const;

export type State = { -readonly [Key in keyof typeof CHOICES]: (typeof CHOICES)[Key][number] } & {
  /** An index of the report's runs. */
  run: number;
  /** The values that were clicked, as `textOf` in data/picks.ts has them. Without any, the report's own question, which `OWN` also stands for. */
  at: string[];
  /** Of the report's findings, from 1. With 0, all. */
  only: number;
  /** Of the story, from 1. With 0, none is chosen. */
  entry: number;
  /** Where the cursor is. Empty and 0 stand for the criterion. */
  file: string;
  line: number;
  /** The line of the cursor's file that a static slice starts from. With 0, it starts from the criterion. */
  from: number;
  /** Where the slider is, as the id of a step. With 0, at the criterion. */
  step: number;
  /** With 0, as many as can be read. */
  hops: number;
  technique: string;
  formula: string;
} & LiveState;

export const OWN = 'own';

export type View = State['view'];
export type Change = (changes: Partial<State>) => void;

/** A change to one of these is a step that Back undoes. */
const REMEMBERED = ['view', 'run', 'at', 'only', ...LIVE_REMEMBERED];

/** What a new question leaves behind. */
export const AFRESH = { only: 0, step: 0, hops: 0, from: 0 };
export const FIRST_QUESTION: Partial<State> = { ...AFRESH, at: [], direction: 'backward', file: '', line: 0 };
/** The story is about the first question in the first run, so it leaves any other behind. */
export const STORY: Partial<State> = { ...FIRST_QUESTION, view: 'story', run: 0 };

function defaultsOf({ kind, combine, ranking, differences, isExercise }: Report): State {
  const view = isExercise ? 'exercise' : ranking ? 'ranking' : differences ? 'differences' : 'slice';
  return {
    ...{
      view,
      panel: 'graph',
      graph: 'flow',
      lesson: 'open',
      kind,
      direction: 'backward',
      combine,
      nodes: 'statement',
      theme: 'system',
      size: 'desk',
      wider: 'source',
    },
    ...{
      run: 0,
      at: [],
      entry: 0,
      file: '',
      line: 0,
      technique: 'combined',
      formula: ranking?.formula ?? '',
      ...AFRESH,
    },
    ...LIVE_DEFAULTS,
  };
}

/** What makes no sense is left as it is by default. */
function parse(text: string, defaults: State): State {
  const given = new URLSearchParams(text);
  // Links into the reports of earlier releases call the narration so.
  if (given.get('panel') === 'story') given.set('panel', 'narration');
  const entries = Object.entries(defaults).map(([key, fallback]) => {
    const value = given.get(key);
    const choices = CHOICES[key as keyof typeof CHOICES] as readonly string[] | undefined;
    if (value === null) return [key, fallback];
    if (Array.isArray(fallback)) return [key, given.getAll(key).filter(Boolean)];
    if (typeof fallback === 'number') return [key, /^\d{1,10}$/.test(value) ? Number(value) : fallback];
    return [key, choices === undefined || choices.includes(value) ? value : fallback];
  });
  return Object.fromEntries(entries) as State;
}

export function hashOf(state: Partial<State>, defaults: Partial<State> = {}): string {
  const pairs = Object.entries(state)
    .filter(([key, value]) => String(value) !== String(defaults[key as keyof State]))
    .flatMap(([key, value]) => (String(value) === '' ? [''] : [value].flat()).map((each) => [key, String(each)]));
  return String(new URLSearchParams(pairs)).replace(/%(2F|3A|40)/g, decodeURIComponent);
}

/** Browsers refuse a page that changes its URL as often as a slider moves. */
const URL_DELAY_MS = 150;

export function useUrlState(report: Report): [State, Change] {
  const [defaults] = useState(() => parse(report.start ?? '', defaultsOf(report)));
  // A ranking, a difference, a search and an exercise each have a first view of their own.
  const opensOnStory = report.story !== undefined && defaults.view === 'slice' && report.summary === undefined;
  // Only a bare URL opens on the story, so that a link to a slice need not name its view.
  const read = (): State => parse(location.hash.slice(1) || (opensOnStory ? 'view=story' : ''), defaults);
  const [state, setState] = useState(read);
  const latest = useRef({ state, timer: 0 });

  useEffect(() => {
    const follow = (): void => {
      clearTimeout(latest.current.timer);
      setState((latest.current.state = read()));
    };
    addEventListener('popstate', follow);
    return () => removeEventListener('popstate', follow);
  }, []);

  const change = useCallback((changes: Partial<State>) => {
    const { state: before, timer } = latest.current;
    const after = (latest.current.state = { ...before, ...changes });
    const urlOf = (each: State): string => `#${hashOf(each, defaults) || (opensOnStory ? 'view=slice' : '')}`;
    clearTimeout(timer);
    if (REMEMBERED.some((key) => String(before[key as keyof State]) !== String(after[key as keyof State]))) {
      history.replaceState(null, '', urlOf(before));
      history.pushState(null, '', urlOf(after));
    } else latest.current.timer = window.setTimeout(() => history.replaceState(null, '', urlOf(after)), URL_DELAY_MS);
    setState(after);
  }, []);
  return [state, change];
}
