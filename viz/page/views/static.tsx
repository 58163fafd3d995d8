// What a value may depend on in any run, beside what it did depend on in this one.
import type { JSX } from 'preact';
import type { Span } from '../../../trace/format.ts';
import { questionOf, shareOf } from '../../heading.ts';
import { printable } from '../../printable.ts';
import { filesOf, type Liveness, type Sliced } from '../context.ts';
import { ask, settled } from '../course/inquiry.ts';
import { Text } from '../data/text.ts';
import { useLater } from '../hooks.ts';
import { classes, Prose } from '../parts/controls.tsx';
import { Files, Listing, type Row } from '../parts/listing.tsx';
import { Reason, valuesOf } from './slice/source.tsx';

/** A line that was chosen here, or else the question's first value if that is in the file on show. */
function criterionOf({ state, question, slicing, file }: Sliced): { line: number; span?: Span } | undefined {
  if (state.from > 0) return { line: state.from };
  const [pick] = question.hasOwn ? [] : question.picks;
  // A value that this run never had has a static slice too.
  if (pick?.file === file.path && 'span' in pick) return { line: file.lines.lineOf(pick.span[0]), span: pick.span };
  const finding = slicing.findings.find((each) => each.file === file);
  return finding && { line: finding.line };
}

export function StaticView(sliced: Sliced & { live: Liveness }): JSX.Element {
  const { live, state, change, run, question, file } = sliced;
  const criterion = criterionOf(sliced);
  const { answer, problem } =
    useLater(
      () =>
        criterion &&
        settled(ask(live.backEnd, { kind: 'static', name: file.path, text: file.source.text, ...criterion })),
      [file, JSON.stringify(criterion)],
    ) ?? {};
  const explained = new Map(answer?.explained.map((each) => [each.line, each]));
  const [first, last] = answer?.extent ?? [1, Infinity];
  const dynamic = question.slicing('full', 'union');
  const isComparable =
    criterion?.span !== undefined && dynamic.findings.length === 1 && state.direction === 'backward' && !run.isCut;
  const held = new Set(
    isComparable ? dynamic.data.lines.map(({ line, file: path }) => path === file.path && line) : [],
  );
  const values = valuesOf(sliced, undefined);

  function rowOf(line: number): Row {
    const own = explained.get(line);
    const holders = [own && 'the static slice', held.has(line) && "this run's slice"].filter(Boolean);
    return {
      look: classes(own && 'in', own?.reason === 'asked' && 'asked', (line < first || line > last) && 'outside'),
      label: holders.length > 0 ? `in ${holders.join(' and ')}` : undefined,
      gutter: (
        <>
          <span class="cell">{own && '●'}</span>
          {isComparable && <span class="cell">{held.has(line) && '●'}</span>}
        </>
      ),
      values: { ...values(line), ...(state.from > 0 && { chosen: [] }) },
      note: own && <Reason explained={own} />,
    };
  }

  const head = (
    <div class="row head">
      <span class="gutter">
        <span class="cell">
          Any run<small>{answer?.data.lines.length ?? '–'}</small>
        </span>
        {isComparable && (
          <span class="cell">
            This run<small>{dynamic.data.lines.length}</small>
          </span>
        )}
      </span>
    </div>
  );
  const heading = answer ? questionOf(answer.data.criteria[0]) : problem && `${problem.message}.`;
  return (
    <>
      <section class="question">
        <h1 aria-live="polite">
          <Prose text={heading ?? (criterion ? 'Working out the static slice…' : 'Click a value or a line.')} />
        </h1>
        <p class="share">
          {answer && `${printable(shareOf(answer.data, answer.explained[0].function))}. `}A static slice stays inside
          one function. Click a value or a line for another.
        </p>
      </section>
      <main class="pane comparison static" aria-busy={criterion !== undefined && heading === undefined}>
        <div class="bar">
          <Files
            files={filesOf(run, [])}
            value={file.path}
            onChange={(path) => change({ file: path, line: 0, from: 0 })}
          />
        </div>
        <Listing
          text={Text.of(file)}
          head={head}
          rowOf={rowOf}
          kept={[...explained.keys()]}
          cursor={sliced.line}
          onCursor={(line) => change({ file: file.path, line })}
          onLine={(line) => change({ file: file.path, line, from: line })}
        />
      </main>
    </>
  );
}
