// The call stack and the variables, where the slider is.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { StepId } from '../../../../trace/format.ts';
import type { Variable } from '../../../../trace/frames.ts';
import { preview } from '../../../../trace/preview.ts';
import { printable } from '../../../printable.ts';
import type { Sliced } from '../../context.ts';
import { evaluationsOf, pickOf, textOf } from '../../data/picks.ts';
import type { Timeline } from '../../data/timeline.ts';
import { classes } from '../../parts/controls.tsx';
import { AFRESH } from '../../state.ts';

type Props = Sliced & { tabs?: JSX.Element; timeline: Timeline; step: StepId | undefined };

export function ValuesPanel({ run, change, tabs, timeline, step }: Props): JSX.Element {
  const [depth, setDepth] = useState(0);
  useEffect(() => setDepth(0), [step]);
  const stack = step === undefined ? [] : timeline.stackAt(step);
  const frame = stack.at(depth) ?? stack.at(0);
  const variables = frame ? timeline.variablesAt(frame, step!) : [];
  const isOwn = ({ scope }: Variable): boolean =>
    scope === 'local' || (scope === 'top level' && frame?.function === undefined);
  const [own, outer] = [variables.filter(isOwn), variables.filter((each) => !isOwn(each))];

  function sliceFrom(variable: Variable): void {
    const { site, file } = timeline.at(variable.step);
    const spot = { kind: 'write' as const, span: site.target ?? site.span, until: step };
    const all = evaluationsOf(run, file, spot);
    const index = all.findIndex((each) => each.stream === timeline.stream && each.step === variable.step);
    change({ ...AFRESH, step, at: [textOf(pickOf(file, spot, all, index))], file: '', line: 0 });
  }

  const table = (listed: Variable[]): JSX.Element[] =>
    listed.map((variable) => (
      <button
        class={classes('variable', variable.step === step && 'fresh')}
        title="Slice from this value"
        onClick={() => sliceFrom(variable)}
      >
        <code>{variable.name}</code>
        <code>
          {variable.value ? printable(preview(timeline.stream.values, variable.value, 100)) : '(not recorded)'}
        </code>
      </button>
    ));

  return (
    <>
      {tabs && <div class="bar">{tabs}</div>}
      <div class="state scrolls">
        <section>
          <h2>Call stack</h2>
          <ol aria-label="Call stack">
            {stack.map(({ located, function: name = '(top level)' }, i) => {
              const { site, file } = located;
              return (
                <li>
                  <button
                    aria-pressed={i === depth}
                    onClick={() => (setDepth(i), change({ file: file.path, line: site.lines[0] }))}
                  >
                    <code>{printable(name)}</code>{' '}
                    <small>
                      {printable(file.path)}:{site.lines[0]}
                    </small>
                  </button>
                </li>
              );
            })}
          </ol>
        </section>
        <section>
          <h2>Variables</h2>
          {own.length > 0 ? table(own) : <p class="empty">None has a value yet.</p>}
          {outer.length > 0 && <h2>Outer variables</h2>}
          {table(outer)}
        </section>
      </div>
    </>
  );
}
