// Which tests ran which statements, and what a formula makes of that.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { FORMULAS, termsOf, type Counts } from '../../../spectrum/formulas.ts';
import { NOTATIONS } from '../../../spectrum/notations.ts';
import { clip } from '../../../support/wording.ts';
import type { MatrixRow, ShownRanking } from '../../html/report.ts';
import { printable } from '../../printable.ts';
import type { Shown } from '../context.ts';
import { heatOf, rankIn, rounded, textIn } from '../data/ranking.ts';
import { Code } from '../parts/code.tsx';
import { Choice, Menu } from '../parts/controls.tsx';
import { Heat } from './ranking.tsx';

const COUNTS = {
  ef: 'failing tests that ran it',
  ep: 'passing tests that ran it',
  nf: 'failing tests that did not',
  np: 'passing tests that did not',
};
const ORDERS = [
  { value: true, label: 'By line' },
  { value: false, label: 'By score' },
];
/** With more rows, the best matter more than the program's shape. */
const FEW = 25;

const typeset = (text: string): string =>
  text.replaceAll('sqrt', '√').replaceAll(' ** 2', '²').replaceAll(' * ', ' × ');

function filledIn(notation: string, counts: Counts): string {
  const terms: Record<string, number> = { ...termsOf(counts) };
  return notation.replace(/\b[a-z]+\b/gi, (name) => (Object.hasOwn(terms, name) ? String(terms[name]) : name));
}

export function MatrixView({ ranking, state, change }: Shown & { ranking: ShownRanking }): JSX.Element {
  const { columns, rows, tests } = ranking;
  const names = [...new Set([ranking.formula, ...NOTATIONS.keys()])];
  const name = names.includes(state.formula) ? state.formula : ranking.formula;
  const formula = FORMULAS.get(name.toLowerCase());
  const notation = NOTATIONS.get(name.toLowerCase()) ?? (formula ? `${name}(ef, ep, nf, np)` : name);
  const scoreOf = (row: MatrixRow): number => formula?.(row) ?? row.score;
  const scores = rows.map(scoreOf).sort((a, b) => b - a);
  const heat = heatOf(scores);
  const [isByLine, setIsByLine] = useState(rows.length <= FEW);
  const sorted = rows.toSorted(
    (a, b) =>
      (isByLine ? 0 : scoreOf(b) - scoreOf(a)) ||
      a.file.localeCompare(b.file) ||
      a.line - b.line ||
      a.column - b.column,
  );
  const isOneFile = rows.every(({ file }) => file === rows[0].file);
  const [all, suspects] = [tests.passed + ranking.failures.length, ranking.rankings.combined.length];
  const cut = [
    columns.length < all && `${columns.length} of the ${all} tests are shown, and the counts are of all.`,
    rows.length < suspects &&
      `These are the ${rows.length} most suspect of ${suspects} statements, ranked among themselves.`,
  ];

  return (
    <>
      <section class="question">
        <h1>
          <span>
            {FORMULAS.has(name) ? name : 'score'} = <code>{typeset(notation)}</code>
          </span>
        </h1>
        <div class="controls">
          <Menu
            label="Formula"
            options={names.map((value) => ({ value, label: value }))}
            value={name}
            onChange={(to) => change({ formula: to })}
          />
          <Choice label="Order" options={ORDERS} value={isByLine} onChange={setIsByLine} />
          <span class="share">
            ef, ep: failing and passing tests that ran it. nf, np: those that did not. {cut.filter(Boolean).join(' ')}
          </span>
        </div>
      </section>
      <main class="pane matrix scrolls">
        <table>
          <thead>
            <tr>
              <th colSpan={2}>Statement</th>
              {columns.map(({ name: test, failed }) => (
                <th class={`test ${failed ? 'bad' : 'good'}`} title={test}>
                  <span>{printable(clip(test.split(' > ').at(-1)!, 24))}</span>
                  {failed ? '✗' : '✓'}
                </th>
              ))}
              {Object.entries(COUNTS).map(([key, hint]) => (
                <th class="figure" title={hint}>
                  {key}
                </th>
              ))}
              <th>Score</th>
              <th>Rank</th>
            </tr>
          </thead>
          <tbody>
            {sorted.map((row) => (
              <tr class="suspect" style={{ '--heat': heat(scoreOf(row)) }}>
                <th class="place">
                  <button onClick={() => change({ view: 'ranking', file: row.file, line: row.line })}>
                    {!isOneFile && `${printable(row.file.split('/').at(-1)!)}:`}
                    {row.line}
                  </button>
                </th>
                <td>
                  <Code text={textIn(ranking, row.file)} line={row.line} column={row.column} />
                </td>
                {columns.map(({ failed }, i) => (
                  <td class={`test ${failed ? 'bad' : 'good'}`}>{row.ranBy[i] === '1' && '●'}</td>
                ))}
                {Object.keys(COUNTS).map((key) => (
                  <td class="figure">{row[key as keyof Counts]}</td>
                ))}
                <td class="sum">
                  <code>
                    {typeset(filledIn(notation, row))} = <b>{rounded(scoreOf(row))}</b>
                  </code>
                </td>
                <td>
                  <Heat /> #{rankIn(scores, scoreOf(row))}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </main>
    </>
  );
}
