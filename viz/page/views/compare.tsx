// Several slices of one run, as columns beside the source.
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { Slicing } from '../../../slicer/slicing.ts';
import { questionOf } from '../../heading.ts';
import { filesOf, type Sliced } from '../context.ts';
import { placeOf } from '../data/question.ts';
import { Text } from '../data/text.ts';
import { classes } from '../parts/controls.tsx';
import { Files, Listing, type Row } from '../parts/listing.tsx';
import { COMBINE_OPTIONS, Headings, KIND_OPTIONS, Kinds } from './slice/question.tsx';

interface Column {
  label: string;
  hint: string;
  group: string;
  slicing: Slicing;
}

const MOST_CRITERIA = 5;

function columnsOf({ question, slicing, state: { kind }, run }: Sliced): Column[] {
  const kinds = KIND_OPTIONS.map((each) => ({
    ...each,
    group: 'kind',
    slicing: question.slicing(each.value, 'union'),
  }));
  if (slicing.findings.length < 2) return kinds;
  const single = slicing.findings.slice(0, MOST_CRITERIA).map((finding, i) => ({
    ...{ label: `#${i + 1}`, hint: questionOf(slicing.data.criteria[i]), group: 'single' },
    slicing: new Slicing(run.recording, [finding], kind),
  }));
  const combined = COMBINE_OPTIONS.map((each) => ({
    ...each,
    group: 'combined',
    slicing: question.slicing(kind, each.value),
  }));
  return [...kinds, ...single, ...combined];
}

export function CompareView(sliced: Sliced): JSX.Element {
  const { change, run, slicing, file, line: cursor } = sliced;
  const columns = useMemo(
    () =>
      columnsOf(sliced).map((column) => ({
        ...column,
        held: new Map(column.slicing.explain().map((each) => [placeOf(each), each])),
      })),
    [slicing],
  );
  const lines = [...new Map(columns.flatMap(({ held }) => [...held])).values()];
  const lookOf = (i: number): string =>
    classes('cell', columns[i].group, i > 0 && columns[i].group !== columns[i - 1].group && 'apart');

  function rowOf(line: number): Row {
    const found = columns.map(({ held }) => held.get(placeOf({ file: file.path, line })));
    const holders = columns.filter((_, i) => found[i]).map(({ label }) => label);
    const hasRun = run.linesOf(file).get(line);
    return {
      look: classes(
        holders.length > 0 ? 'in' : hasRun === false ? 'never' : 'ran',
        found.some((each) => each?.reason === 'asked') && 'asked',
      ),
      label: holders.length > 0 ? `in ${holders.join(', ')}` : undefined,
      gutter: found.map((each, i) => <span class={lookOf(i)}>{each ? (each.count ?? '●') : hasRun ? '·' : ''}</span>),
    };
  }

  const head = (
    <div class="row head">
      <span class="gutter">
        {columns.map(({ label, hint, held }, i) => (
          <span class={lookOf(i)} title={hint}>
            {label}
            <small>{held.size}</small>
          </span>
        ))}
      </span>
    </div>
  );
  const isSeveral = slicing.findings.length > 1;
  return (
    <>
      <section class="question">
        <Headings {...sliced} />
        <div class="controls">
          {isSeveral && <Kinds {...sliced} counts={false} />}
          <span class="share">
            {isSeveral
              ? 'The columns after the first three are of this kind.'
              : 'For union, intersection and frequency, Shift-click several values under Slice.'}
          </span>
        </div>
      </section>
      <main class="pane comparison">
        <div class="bar">
          <Files files={filesOf(run, lines)} value={file.path} onChange={(path) => change({ file: path, line: 0 })} />
        </div>
        <Listing
          text={Text.of(file)}
          head={head}
          rowOf={rowOf}
          kept={lines.flatMap((each) => (each.file === file.path ? each.line : []))}
          cursor={cursor}
          onCursor={(line) => change({ file: file.path, line })}
        />
      </main>
    </>
  );
}
