// The source in three states: in the slice, ran, and never ran.
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { ExplainedLine } from '../../../../slicer/result.ts';
import { clip, ordinal } from '../../../../support/wording.ts';
import type { Span } from '../../../../trace/format.ts';
import type { Moment } from '../../../../trace/trace.ts';
import type { Condition } from '../../../html/report.ts';
import { printable } from '../../../printable.ts';
import { filesOf, wholeSliceOf, type Sliced } from '../../context.ts';
import { evaluationsOf, meantOf, pickOf, previewOf, textOf, type Pick } from '../../data/picks.ts';
import type { Spot } from '../../data/run.ts';
import { Text } from '../../data/text.ts';
import type { Values } from '../../parts/code.tsx';
import { classes } from '../../parts/controls.tsx';
import { Ending } from '../../parts/ending.tsx';
import { Files, Listing, type Row } from '../../parts/listing.tsx';
import { AFRESH, OWN } from '../../state.ts';

const STATES = {
  in: { gutter: '●', label: 'in the slice' },
  ran: { gutter: '○', label: 'ran' },
  never: { gutter: '×', label: 'never ran' },
};

const LABEL_WIDTH = 30;

export function Reason({
  explained: { reason, detail, relevant, executions },
}: {
  explained: ExplainedLine;
}): JSX.Element {
  const times =
    executions > 1 && reason !== 'asked'
      ? ` (${relevant < executions ? `${relevant} of ` : ''}${executions} times)`
      : '';
  const text = printable(detail + times);
  return (
    <>
      <span class={`reason ${reason}`}>{reason}</span>
      <span class="detail" title={text}>
        {text}
      </span>
    </>
  );
}

function Instances({
  condition,
  isLabelled,
  isOfOneTest,
  onForce,
}: {
  condition: Condition;
  isLabelled: boolean;
  /** The line's reason may then speak of another test, and of another outcome. */
  isOfOneTest: boolean;
  onForce: NonNullable<Sliced['onForce']>;
}): JSX.Element {
  const { text, instances, count } = condition;
  return (
    <span
      class="instances"
      role="group"
      aria-label={`Evaluations of ${text}`}
      onClick={(event) => event.stopPropagation()}
    >
      {isOfOneTest && <small>one test:</small>}
      {isLabelled && <code>{printable(clip(text, LABEL_WIDTH))}</code>}
      {instances.map((instance) => {
        const { number, outcome, isForced, why } = instance;
        const action = isForced ? 'Click to set it free.' : `Click to force it ${!outcome}.`;
        const title = printable(`The ${ordinal(number)} evaluation of ${text} was ${why ?? outcome}. ${action}`);
        return (
          <button
            class={String(outcome)}
            aria-pressed={isForced}
            aria-label={title}
            title={title}
            onClick={() => onForce(instance)}
          >
            {outcome ? 'T' : 'F'}
          </button>
        );
      })}
      {count > instances.length && ` +${count - instances.length}`}
    </span>
  );
}

export function valuesOf(
  { run, file, question, slicing, state, change }: Sliced,
  now: Moment | undefined,
): (line: number) => Values {
  const meant = (spot: Spot): [ReturnType<typeof evaluationsOf>, number] => {
    const all = evaluationsOf(run, file, spot);
    return [all, meantOf(all, slicing, now)];
  };
  const own = slicing.findings.flatMap(({ stream, steps }) => steps.map((step) => run.locate({ stream, step })));
  const chosen: Span[] =
    question.picks.length > 0
      ? question.picks.flatMap((pick) => (pick.file === file.path && 'span' in pick ? [pick.span] : []))
      : own.flatMap(({ site, file: home }) =>
          home === file && /^(watch|predicate)$/.test(site.kind) ? [site.target ?? site.span] : [],
        );
  return (line) => ({
    spots: run.spotsOn(file, line),
    chosen: chosen.filter(([start, end]) => file.lines.lineOf(start) === file.lines.lineOf(end)),
    describe(spot) {
      const [all, index] = meant(spot);
      return index < 0 ? '' : printable(`${file.quote(spot.span)} = ${previewOf(all[index], 200)}`);
    },
    onPick(spot, adds) {
      const text = textOf(pickOf(file, spot, ...meant(spot)));
      const others = adds ? [...(question.hasOwn ? [OWN] : []), ...question.picks.map(textOf)] : [];
      const at = others.includes(text) ? state.at.filter((each) => each !== text) : [...others, text];
      change({ ...AFRESH, at, file: file.path, line, ...(adds && { only: state.only }) });
    },
  });
}

export function Source({ now, ...sliced }: Sliced & { now?: Moment }): JSX.Element {
  const { report, change, run, question, slicing, file, line: cursor, onForce } = sliced;
  const all = useMemo(() => slicing.explain(), [slicing]);
  const explained = new Map(all.flatMap((each) => (each.file === file.path ? [[each.line, each]] : [])));
  const whole = wholeSliceOf(sliced) ?? slicing.data.lines;
  const held = new Set(whole.flatMap((each) => (each.file === file.path ? each.line : [])));
  const hasRun = run.linesOf(file);
  const states = report.isOfSomeTests
    ? { ...STATES, never: { gutter: '×', label: 'not run by the traced tests' } }
    : STATES;
  const values = valuesOf(sliced, now);
  const current = now && run.locate(now);
  const ask = (pick: Pick): void => change({ ...AFRESH, at: [textOf(pick)], direction: 'backward', file: '', line: 0 });
  const blocked = question.picks.flatMap((pick) =>
    pick.kind === 'why-not' && pick.file === file.path ? pick.line : [],
  );
  const conditions = run.shown.conditions?.filter((each) => each.file === file.path) ?? [];
  const isOfOneTest = report.warnings.some(({ code }) => code === 'one-test');

  function rowOf(line: number): Row {
    const own = explained.get(line);
    const name = own || held.has(line) ? 'in' : hasRun.has(line) ? (hasRun.get(line) ? 'ran' : 'never') : undefined;
    const isNow = current?.file === file && current.site.lines[0] === line;
    const here = conditions.filter((each) => each.line === line);
    const note = (
      <>
        {here.map((each) => (
          <Instances condition={each} isLabelled={here.length > 1} isOfOneTest={isOfOneTest} onForce={onForce!} />
        ))}
        {own ? <Reason explained={own} /> : name === 'in' && <span class="detail">in the part that is left out</span>}
        {name === 'never' && (
          <button
            class="why-not"
            tabIndex={line === cursor ? 0 : -1}
            onClick={(event) => (
              event.stopPropagation(),
              ask({ kind: 'why-not', file: file.path, line, occurrence: 0 })
            )}
          >
            Why did it not run?
          </button>
        )}
      </>
    );
    return {
      ...(name && states[name]),
      ...(own?.count !== undefined && { gutter: `${own.count}/${slicing.findings.length}` }),
      ...(isNow && { gutter: '▶' }),
      look: classes(name, (own?.reason === 'asked' || blocked.includes(line)) && 'asked', isNow && 'now'),
      values: values(line),
      note,
    };
  }

  return (
    <section class={classes('pane', slicing.data.combine === 'frequency' && 'counted')}>
      <div class="bar">
        <Files files={filesOf(run, whole)} value={file.path} onChange={(path) => change({ file: path, line: 0 })} />
        <span class="spacer" />
        {Object.entries(states).map(([name, { gutter, label }]) => (
          <span class={`legend ${name}`}>
            <span class="gutter">{gutter}</span> {label}
          </span>
        ))}
      </div>
      <Listing
        text={Text.of(file)}
        rowOf={rowOf}
        kept={[...held, ...explained.keys(), ...blocked]}
        cursor={cursor}
        onCursor={(line) => change({ file: file.path, line })}
      />
      <Ending run={run.shown} summary={report.summary} />
    </section>
  );
}
