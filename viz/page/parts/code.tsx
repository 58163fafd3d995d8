// One line of source, highlighted, with its values as buttons.
import type { JSX } from 'preact';
import type { Span } from '../../../trace/format.ts';
import { printable } from '../../printable.ts';
import type { Spot } from '../data/run.ts';
import type { Text } from '../data/text.ts';
import { classes } from './controls.tsx';

export interface Values {
  spots: Spot[];
  /** The spans that are sliced from. */
  chosen: Span[];
  /** With `adds`, beside those. */
  onPick(spot: Spot, adds: boolean): void;
  describe(spot: Spot): string;
}

interface Props {
  text: Text;
  line: number;
  values?: Values;
  /** Whether Tab stops at its values. */
  isCurrent?: boolean;
  /** With this, the line is shown from here, and without its indentation. */
  column?: number;
}

const MOST_CHARACTERS = 1000;

/** Splits a range wherever `keyOf` changes. */
function runsOf<T>([from, to]: Span, keyOf: (offset: number) => T): [Span, T][] {
  const runs: [Span, T][] = [];
  for (let at = from; at < to; at++) {
    const [key, last] = [keyOf(at), runs.at(-1)];
    if (last !== undefined && last[1] === key) last[0][1]++;
    else runs.push([[at, at + 1], key]);
  }
  return runs;
}

const sizeOf = ({ span, kind }: Spot): number => span[1] - span[0] - (kind === 'write' ? 0.5 : 0);
const holds = ([start, end]: Span, offset: number): boolean => start <= offset && offset < end;

export function Code({ text, line, values, isCurrent, column }: Props): JSX.Element {
  const whole = text.lines.textOf(line);
  const start = text.lines.startOf(line);
  const range: Span = [
    start + (column ? Math.max(whole.search(/\S|$/), column - 1) : 0),
    start + Math.min(whole.length, (column ?? 0) + MOST_CHARACTERS),
  ];
  const spots = values?.spots.filter(({ span }) => span[0] < range[1]).sort((a, b) => sizeOf(a) - sizeOf(b)) ?? [];
  const classAt = (at: number): string =>
    classes(text.tokenAt(at), values?.chosen.some((span) => holds(span, at)) && 'chosen');
  const tokens = (span: Span): JSX.Element[] =>
    runsOf(span, classAt).map(([part, name]) => <span class={name}>{printable(text.lines.slice(...part))}</span>);
  // Each character belongs to the smallest value around it.
  const spotAt = (at: number): Spot | undefined =>
    /[\s,;]/.test(whole[at - start]) && !text.tokenAt(at).includes('string')
      ? undefined
      : spots.find(({ span }) => holds(span, at));
  const seen = new Set<Spot>();

  function button(span: Span, spot: Spot): JSX.Element {
    const explain = ({ currentTarget }: { currentTarget: HTMLElement }): void =>
      void (currentTarget.title = values!.describe(spot));
    const pick = (event: MouseEvent | KeyboardEvent): void => {
      event.stopPropagation();
      values!.onPick(spot, event.shiftKey);
    };
    const press = (event: KeyboardEvent): void => {
      if (event.key !== 'Enter' && event.key !== ' ') return;
      event.preventDefault();
      pick(event);
    };
    const isStop = isCurrent && !seen.has(spot);
    seen.add(spot);
    return (
      <span
        class="value"
        role="button"
        tabIndex={isStop ? 0 : -1}
        onClick={pick}
        onKeyDown={press}
        onMouseEnter={explain}
        onFocus={explain}
      >
        {tokens(span)}
      </span>
    );
  }

  return (
    <code class="code" style={{ '--hang': `${Math.min(printable(whole.slice(0, 40)).search(/\S|$/), 24) + 2}ch` }}>
      {runsOf(range, spotAt).map(([span, spot]) => (spot ? button(span, spot) : tokens(span)))}
      {start + whole.length > range[1] && '…'}
    </code>
  );
}
