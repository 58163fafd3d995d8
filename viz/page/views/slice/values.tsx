// The call stack and the variables, where the slider is.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { StepId } from '../../../../trace/format.ts';
import { printable } from '../../../printable.ts';
import type { Sliced } from '../../context.ts';
import { evaluationsOf, pickOf, textOf } from '../../data/picks.ts';
import type { Timeline, Variable } from '../../data/timeline.ts';
import { classes } from '../../parts/controls.tsx';
import { AFRESH } from '../../state.ts';

type Props = Sliced & { tabs: JSX.Element; timeline: Timeline; step: StepId | undefined };

export function ValuesPanel({ run, change, tabs, timeline, step }: Props): JSX.Element {
  const [depth, setDepth] = useState(0);
  useEffect(() => setDepth(0), [step]);
  const stack = step === undefined ? [] : timeline.stackAt(step);
  const variables = step === undefined ? [] : timeline.variablesAt(stack[depth] ?? step, step);

  function sliceFrom(variable: Variable): void {
    const { site, file } = timeline.at(variable.step);
    const spot = { kind: 'write' as const, span: site.target ?? site.span, until: step };
    const all = evaluationsOf(run, file, spot);
    const index = all.findIndex((each) => each.stream === timeline.stream && each.step === variable.step);
    change({ ...AFRESH, step, at: [textOf(pickOf(file, spot, all, index))], file: '', line: 0 });
  }

  const table = (isOwn: boolean): JSX.Element[] =>
    variables
      .filter((each) => each.isOwn === isOwn)
      .map((variable) => (
        <button
          class={classes('variable', variable.step === step && 'fresh')}
          title="Slice from this value"
          onClick={() => sliceFrom(variable)}
        >
          <code>{variable.name}</code>
          <code>{printable(variable.value)}</code>
        </button>
      ));

  return (
    <>
      <div class="bar">{tabs}</div>
      <div class="state scrolls">
        <h2>Call stack</h2>
        <ol aria-label="Call stack">
          {stack.map((frame, i) => {
            const { site, file } = timeline.at(frame);
            return (
              <li>
                <button
                  aria-pressed={i === depth}
                  onClick={() => (setDepth(i), change({ file: file.path, line: site.lines[0] }))}
                >
                  <code>{printable(file.functionOf(site) ?? '(top level)')}</code>{' '}
                  <small>
                    {printable(file.path)}:{site.lines[0]}
                  </small>
                </button>
              </li>
            );
          })}
        </ol>
        <h2>Variables</h2>
        {variables.some(({ isOwn }) => isOwn) ? table(true) : <p class="empty">None has a value yet.</p>}
        {variables.some(({ isOwn }) => !isOwn) && <h2>Outer variables</h2>}
        {table(false)}
      </div>
    </>
  );
}
