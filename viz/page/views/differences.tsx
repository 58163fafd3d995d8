// Where the failing run parts from a good one. A row leads to that moment of the slice.
import type { JSX } from 'preact';
import type { Report } from '../../html/report.ts';
import { printable } from '../../printable.ts';
import type { Shown } from '../context.ts';
import type { Run } from '../data/run.ts';
import { Text } from '../data/text.ts';
import { Code } from '../parts/code.tsx';
import { Prose } from '../parts/controls.tsx';
import { FIRST_QUESTION } from '../state.ts';

type Props = Shown & { run: Run; differences: NonNullable<Report['differences']> };

export function DifferencesView({ run, change, differences: { headings, rows, folded } }: Props): JSX.Element {
  const [question, summary] = headings;
  return (
    <>
      <section class="question">
        <h1>
          <Prose text={question} />
        </h1>
        <div class="controls">
          <span class="share">{printable(summary)} The nearest to it come first.</span>
        </div>
      </section>
      <main class="pane differences">
        <table>
          <thead>
            <tr>
              <th>Where</th>
              <th>What</th>
              <th>Bad</th>
              <th>Good</th>
            </tr>
          </thead>
          <tbody>
            {rows.map(({ kind, file, line, expression, bad, good }, i) => {
              const source = run.fileNamed(file);
              const open = (): void =>
                change({ ...FIRST_QUESTION, view: 'slice', file, line, step: run.markAt(i)?.step ?? 0 });
              return (
                <tr class={kind}>
                  <td>
                    <button onClick={open} title="Show this moment in the slice">
                      {printable(`${file}:${line}`)}
                    </button>
                    {source && <Code text={Text.of(source)} line={line} column={1} />}
                  </td>
                  <td>
                    <small>{kind}</small> <code>{printable(expression)}</code>
                  </td>
                  <td class="bad">{printable(bad)}</td>
                  <td class="good">{printable(good)}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
        {folded.map((text) => (
          <p class="share">
            <Prose text={text} />
          </p>
        ))}
      </main>
    </>
  );
}
