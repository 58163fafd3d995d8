// The original run and a switched one, side by side from where they part.
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { printable } from '../../printable.ts';
import type { Shown } from '../context.ts';
import { AFTER, align, type ShownStep } from '../data/alignment.ts';
import { Run } from '../data/run.ts';
import { Text } from '../data/text.ts';
import { Code } from '../parts/code.tsx';
import { Choice, classes, Prose } from '../parts/controls.tsx';
import { Ending } from '../parts/ending.tsx';
import { AFRESH } from '../state.ts';

export function RunsView({ report: { runs, summary = [] }, state, change }: Shown): JSX.Element {
  const indexes = [0, state.run || 1];
  const [original, switched] = indexes.map((index) => Run.of(runs[index]));
  const rows = useMemo(() => {
    const [left, right] = [original.markAt(indexes[1] - 1), switched.markAt(0)];
    return left && right
      ? align([
          [original, left],
          [switched, right],
        ])
      : [];
  }, [switched]);

  function cell(shown: ShownStep | undefined, twin: ShownStep | undefined, run: number): JSX.Element {
    if (shown === undefined) return <div class="aligned-step absent" />;
    const {
      located: { file, site },
      step,
      text,
      isParting,
    } = shown;
    const sign = isParting ? '▶' : twin === undefined ? (run === 0 ? '−' : '+') : twin.text === text ? '' : '≠';
    const look = isParting ? 'parting' : twin === undefined ? (run === 0 ? 'lost' : 'gained') : sign && 'differs';
    const go = (): void =>
      change({ ...AFRESH, view: 'slice', panel: 'values', run, step, file: file.path, line: site.lines[0] });
    return (
      <button class={classes('aligned-step', look)} title={`${file.path}:${site.lines[0]}`} onClick={go}>
        <span class="gutter">{sign}</span>
        <span class="number">{site.lines[0]}</span>
        <Code text={Text.of(file)} line={site.lines[0]} column={1} />
        <span class="detail" title={text}>
          {printable(text)}
        </span>
      </button>
    );
  }

  const options = runs.slice(1).map(({ forces }, i) => ({ value: i + 1, label: printable(forces.join(', ')) }));
  const hasClaim = summary.length > runs.length - 1;
  return (
    <>
      <section class="question">
        <h1>
          <span>
            <Prose
              text={hasClaim ? summary[indexes[1] - 1] : `What changes with \`${switched.shown.forces.join(', ')}\`?`}
            />
          </span>
        </h1>
        <div class="controls">
          {options.length > 1 && (
            <Choice label="Switched run" options={options} value={indexes[1]} onChange={(run) => change({ run })} />
          )}
          <span class="share">
            ▶ they part here · − + only one ran this · ≠ another value · up to {AFTER} steps of each
          </span>
        </div>
      </section>
      <main class="runs">
        {[original, switched].map(({ shown }, i) => (
          <section>
            <h2>{i === 0 ? 'As it is' : 'Switched'}</h2>
            <Ending run={shown} />
          </section>
        ))}
        <div class="aligned-steps scrolls">
          {rows.flatMap(([left, right]) => [cell(left, right, 0), cell(right, left, indexes[1])])}
          {rows.length === 0 && <p class="empty">No outcome was changed, so the runs never part.</p>}
        </div>
      </main>
    </>
  );
}
