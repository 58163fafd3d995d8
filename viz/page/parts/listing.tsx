// A file, line by line. A long one is folded to the lines that matter.
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { plural } from '../../../support/wording.ts';
import { printable } from '../../printable.ts';
import type { Text } from '../data/text.ts';
import { Code, type Values } from './code.tsx';
import { Choice, classes, Menu } from './controls.tsx';

export interface Row {
  /** CSS classes, and what they mean in words. */
  look?: string;
  label?: string;
  style?: Record<string, string | number>;
  gutter?: ComponentChildren;
  note?: ComponentChildren;
  values?: Values;
}

interface Props {
  text: Text;
  rowOf(line: number): Row;
  /** Never folded away. */
  kept: number[];
  cursor: number;
  onCursor(line: number): void;
  /** A click, Enter or Space on a line. */
  onLine?(line: number): void;
  head?: ComponentChildren;
}

const FOLDS_FROM = 70;
const CONTEXT = 2;
/** A fold takes a row too. */
const SMALLEST_FOLD = 4;
const UNFOLDED_AT_ONCE = 100;

/** Lines, and ranges of folded lines. */
function layOut(count: number, kept: number[]): (number | [number, number])[] {
  const isShown = new Uint8Array(count + 2).fill(count < FOLDS_FROM ? 1 : 0);
  for (const line of kept) isShown.fill(1, Math.max(line - CONTEXT, 0), line + CONTEXT + 1);
  isShown[count + 1] = 1;
  const rows: (number | [number, number])[] = [];
  for (let line = 1; line <= count; line++) {
    const next = isShown.indexOf(1, line);
    if (next - line < SMALLEST_FOLD) rows.push(line);
    else rows.push([line, (line = next - 1)]);
  }
  return rows;
}

function Lines({ text, rowOf, kept, cursor, onCursor, onLine = onCursor, head }: Props): JSX.Element {
  const [opened, setOpened] = useState<number[]>([]);
  const box = useRef<HTMLDivElement>(null);
  const { count } = text.lines;
  function showCursor(): void {
    const row = box.current!.querySelector('.cursor')?.getBoundingClientRect();
    const { top, bottom, height } = box.current!.getBoundingClientRect();
    if (row && (row.top < top || row.bottom > bottom)) box.current!.scrollTop += row.top - top - height / 2;
  }
  useLayoutEffect(showCursor, [cursor, kept.join()]);
  // The projector's larger text moves every line.
  useLayoutEffect(() => {
    const observer = new MutationObserver(showCursor);
    observer.observe(document.documentElement, { attributeFilter: ['data-size'] });
    return () => observer.disconnect();
  }, []);

  /** Along the values and the buttons of the cursor's line. */
  function moveAlong(event: KeyboardEvent, by: number): void {
    const stops = [...box.current!.querySelectorAll<HTMLElement>('.cursor :is(.value, button):not([tabindex="-1"])')];
    const from = stops.indexOf(event.target as HTMLElement);
    const next = from < 0 ? stops.at(Math.min(by, 0)) : stops[from + by];
    if (next === undefined) return;
    event.preventDefault();
    next.focus();
  }

  function move(event: KeyboardEvent): void {
    // With Alt, these arrows are the browser's Back and Forward.
    const by = event.altKey || event.metaKey ? undefined : { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by !== undefined) return moveAlong(event, by);
    const to = { ArrowDown: cursor + 1, ArrowUp: cursor - 1, Home: 1, End: count }[event.key];
    const isPress = event.target === box.current && (event.key === 'Enter' || event.key === ' ');
    if (to === undefined && !isPress) return;
    event.preventDefault();
    box.current!.focus();
    if (to === undefined) onLine(cursor);
    else onCursor(Math.min(Math.max(to, 1), count));
  }

  function fold([from, to]: [number, number]): JSX.Element {
    const ends = Array.from({ length: UNFOLDED_AT_ONCE / 2 }, (_, i) => [
      Math.min(from + i, to),
      Math.max(to - i, from),
    ]);
    return (
      <button key={`${from}-`} class="fold" tabIndex={-1} onClick={() => setOpened([...opened, ...ends.flat()])}>
        ⋯ {plural(to - from + 1, 'line')}
      </button>
    );
  }

  function row(line: number): JSX.Element {
    const { look, label, style, gutter, note, values } = rowOf(line);
    return (
      <div
        key={line}
        class={classes('row', look, line === cursor && 'cursor')}
        style={style}
        data-line={line}
        onClick={() => onLine(line)}
      >
        <span class="gutter" title={label} role={label ? 'img' : undefined} aria-label={label}>
          {gutter}
        </span>
        <span class="number">{line}</span>
        <span class="line">
          <Code text={text} line={line} values={values} isCurrent={line === cursor} />
          {note && <span class="note">{note}</span>}
        </span>
      </div>
    );
  }

  const style = { '--digits': String(count).length };
  return (
    <div
      class="listing"
      ref={box}
      tabIndex={0}
      role="group"
      aria-label={`Source of ${text.path}`}
      style={style}
      onKeyDown={move}
    >
      <div class="rows">
        {head}
        {layOut(count, [...kept, cursor, ...opened]).map((each) => (typeof each === 'number' ? row(each) : fold(each)))}
      </div>
    </div>
  );
}

export const Listing = (props: Props): JSX.Element => <Lines key={props.text.path} {...props} />;

const MOST_TABS = 4;

interface FilesProps {
  /** With how many lines of each matter. */
  files: { path: string; count: number }[];
  value: string;
  onChange(path: string): void;
}

export function Files({ files, value, onChange }: FilesProps): JSX.Element {
  const sorted = files.toSorted((a, b) => Math.sign(b.count) - Math.sign(a.count) || a.path.localeCompare(b.path));
  const common = { label: 'File', value, onChange };
  if (files.length > MOST_TABS)
    return (
      <Menu
        {...common}
        options={sorted.map(({ path, count }) => ({
          value: path,
          label: printable(count > 0 ? `${path} (${count})` : path),
        }))}
      />
    );
  const options = sorted.map(({ path, count }) => ({
    value: path,
    label: printable(path),
    ...(files.length > 1 && count > 0 && { count }),
  }));
  return <Choice {...common} look="tabs" options={options} />;
}
