// The suspects of `locate`: the source from green to red, and the evidence for each.
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Ranked, Suspect } from '../../../ranking/result.ts';
import { percent, plural } from '../../../support/wording.ts';
import type { ShownRanking } from '../../html/report.ts';
import { printable } from '../../printable.ts';
import type { Shown } from '../context.ts';
import { heatOf, rankIn, rounded, textIn } from '../data/ranking.ts';
import { useKeys } from '../hooks.ts';
import { Code } from '../parts/code.tsx';
import { classes, Menu, Prose } from '../parts/controls.tsx';
import { Block } from '../parts/ending.tsx';
import { Files, Listing, type Row } from '../parts/listing.tsx';

const AT_ONCE = 30;
const MOST_FAILURES = 3;
/** Lines. A mutant may replace a whole block. */
const MOST_CITED = 5;

const lineOf = (each: Ranked): number => (each as Suspect).statement?.line ?? each.line;

function citedLinesOf(each: Ranked): number[] {
  const { cited } = each as Suspect;
  if (cited === undefined) return [];
  return Array.from({ length: Math.min(cited.endLine - cited.line + 1, MOST_CITED) }, (_, i) => cited.line + i);
}

export const Heat = (): JSX.Element => <span class="heat" />;

function Failures({ tests, failures }: ShownRanking): JSX.Element {
  const groups = new Set(failures.map(({ group }) => group)).size;
  const item = ({ name, message, group }: ShownRanking['failures'][0]): JSX.Element => (
    <p class="failure">
      <b>✗ {printable(name)}</b> {groups > 1 && `(group ${group}) `}
      {printable(message.replace(/\s+/g, ' '))}
    </p>
  );
  return (
    <section class="question">
      <h1>
        {plural(tests.failed, 'test')} failed, {tests.passed} passed
        {groups > 1 && `. They seem to fail for ${groups} different faults.`}
      </h1>
      {failures.slice(0, MOST_FAILURES).map(item)}
      {failures.length > MOST_FAILURES && (
        <details>
          <summary>and {failures.length - MOST_FAILURES} more</summary>
          {failures.slice(MOST_FAILURES).map(item)}
        </details>
      )}
    </section>
  );
}

export function RankingView({ report, ranking, state, change }: Shown & { ranking: ShownRanking }): JSX.Element {
  const { rankings, combination, fixes } = ranking;
  const technique = Object.hasOwn(rankings, state.technique) ? state.technique : 'combined';
  const ranked = rankings[technique].filter(({ file }) => Object.hasOwn(ranking.texts, file));
  const scores = ranked.map(({ score }) => score);
  const suspects = rankings.combined.filter(({ file }) => Object.hasOwn(ranking.texts, file)).length;
  const isPartial = ranked.length > 0 && ranked.length < suspects;
  const isChance = technique === 'combined' && combination === 'model';
  // The reasons are those of the combined ranking. Under one technique of several they would pass for its own.
  const isExplained = technique === 'combined' || Object.keys(rankings).length <= 2;
  const heat = heatOf(scores, isChance);
  const path = Object.hasOwn(ranking.texts, state.file)
    ? state.file
    : (ranked.at(0)?.file ?? Object.keys(ranking.texts).at(0) ?? '');
  const own = ranked.filter(({ file }) => file === path);
  const byLine = new Map(own.toReversed().map((each) => [lineOf(each), each]));
  // The evidence may name a condition on a later line of the statement.
  const citing = new Map(own.toReversed().flatMap((each) => citedLinesOf(each).map((line) => [line, each])));
  const cursor = (state.file === path && state.line) || (own.length > 0 ? lineOf(own[0]) : 1);
  const [passing, never] = [ranking.lines[path]?.passing, ranking.lines[path]?.never].map((lines) => new Set(lines));
  const [shown, setShown] = useState(AT_ONCE);
  const current = byLine.get(cursor) ?? citing.get(cursor);
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => void list.current!.querySelector('.marked')?.scrollIntoView({ block: 'nearest' }), [current]);

  const go = (each: Ranked | undefined): void => each && change({ file: each.file, line: lineOf(each) });
  const others = (from: number, to?: number): Ranked[] =>
    ranked.slice(from, to).filter((each) => each.file !== path || lineOf(each) !== cursor);
  useKeys({
    n: () => go(others(ranked.indexOf(current!) + 1).at(0)),
    p: () => go(others(0, ranked.indexOf(current!)).at(-1)),
  });
  const scoreOf = ({ score }: Ranked): string => (isChance ? `chance ${percent(score)}` : `score ${rounded(score)}`);

  function rowOf(line: number): Row {
    const each = byLine.get(line) ?? citing.get(line);
    if (each === undefined)
      return passing.has(line)
        ? { look: 'ran', label: 'only passing tests ran it' }
        : never.has(line)
          ? { look: 'never', label: 'no test ran it' }
          : {};
    const rank = rankIn(scores, each.score);
    const gutter = byLine.has(line) && (
      <>
        <Heat />
        <span class="rank">#{rank}</span>
      </>
    );
    return { look: 'suspect', style: { '--heat': heat(each.score) }, label: `rank ${rank}, ${scoreOf(each)}`, gutter };
  }

  function card(each: Ranked): JSX.Element {
    const { file, score } = each;
    const {
      reasons = [],
      function: home,
      group,
    } = rankings.combined.find(
      (other) => other.file === file && other.line === each.line && other.column === each.column,
    ) ?? {};
    const tied = scores.lastIndexOf(score) - scores.indexOf(score) + 1;
    const about = [home && `in ${home}`, scoreOf(each), group && `for group ${group}`, tied > 1 && `${tied} tied`];
    const fix = fixes.find((other) => other.file === file && other.line === lineOf(each));
    const evidence = (
      <ul>
        {reasons.map((text) => (
          <li>
            <Prose text={text} />
          </li>
        ))}
      </ul>
    );
    return (
      <li
        class={classes('suspect', each === current && 'marked')}
        style={{ '--heat': heat(score) }}
        onClick={() => go(each)}
      >
        <button>
          <span class="rank">#{rankIn(scores, score)}</span>
          <b>
            {printable(file)}:{lineOf(each)}
          </b>
          <small>{printable(about.filter(Boolean).join(', '))}</small>
          <Heat />
        </button>
        <Code text={textIn(ranking, file)} line={lineOf(each)} column={((each as Suspect).statement ?? each).column} />
        {isExplained || reasons.length === 0 ? (
          evidence
        ) : (
          <details>
            <summary>What all the techniques found</summary>
            {evidence}
          </details>
        )}
        {fix && (
          <details>
            <summary>A change with which every test passes</summary>
            <Block text={fix.diff} label="Possible fix" />
          </details>
        )}
      </li>
    );
  }

  const top = ranked.slice(0, shown);
  const files = Object.keys(ranking.texts).map((each) => ({
    path: each,
    count: top.filter(({ file }) => file === each).length,
  }));
  return (
    <>
      <Failures {...ranking} />
      <main class="split">
        <section class="pane ranked">
          <div class="bar">
            <Files files={files} value={path} onChange={(file) => change({ file, line: 0 })} />
            <span class="spacer" />
            <span class="legend">
              less <span class="scale" /> more suspect
            </span>
          </div>
          <Listing
            text={textIn(ranking, path)}
            rowOf={rowOf}
            kept={top.filter(({ file }) => file === path).flatMap((each) => [lineOf(each), ...citedLinesOf(each)])}
            cursor={cursor}
            onCursor={(line) => change({ file: path, line })}
          />
        </section>
        <section class="pane">
          <div class="bar">
            <h2>Most suspect {ranking.level}s, by</h2>
            <Menu
              label="Technique"
              options={Object.keys(rankings).map((value) => ({ value, label: value }))}
              value={technique}
              onChange={(to) => change({ technique: to, file: '', line: 0 })}
            />
          </div>
          {(report.isSearchCut || isPartial) && (
            <p class="notices" role="note">
              {report.isSearchCut && 'The time ran out before every statement was examined, so the order may change. '}
              {isPartial && `This technique has scored ${ranked.length} of the ${plural(suspects, 'suspect')}.`}
            </p>
          )}
          <ol class="suspects scrolls" ref={list}>
            {[...new Set([...top, current ?? []].flat())].map(card)}
            {ranked.length === 0 && <li class="empty">This technique found nothing.</li>}
            {ranked.length > shown && (
              <li>
                <button class="fold" onClick={() => setShown(shown + AT_ONCE)}>
                  {ranked.length - shown} more
                </button>
              </li>
            )}
          </ol>
        </section>
      </main>
    </>
  );
}
