// The slice as a program of its own, which can be run to see that it gives the same value.
import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { programOf } from '../../../../slicer/emit/program.ts';
import { LineIndex } from '../../../../support/line-index.ts';
import type { Liveness, Sliced } from '../../context.ts';
import { settled, type Settled } from '../../course/inquiry.ts';
import { check, obstacleIn, prunerOf, type Checked } from '../../course/sliced-program.ts';
import { Text } from '../../data/text.ts';
import { download } from '../../files.ts';
import { useLater } from '../../hooks.ts';
import { Code } from '../../parts/code.tsx';
import { classes, Prose } from '../../parts/controls.tsx';
import { Block } from '../../parts/ending.tsx';

type Props = Sliced & { live: Liveness };

function Verdict({ checked, slicing }: Props & { checked: Checked }): JSX.Element {
  const { reason, added, output } = checked;
  const [{ expression, value }] = slicing.data.criteria;
  const more = added.length > 0 ? ` To run, it also needs line${added.length > 1 ? 's' : ''} ${added.join(', ')}.` : '';
  return (
    <>
      <p class={reason === undefined ? 'good' : 'bad'}>
        <Prose text={reason === undefined ? `✓ \`${expression}\` is ${value} here too.${more}` : `✗ ${reason}.`} />
      </p>
      {output && <Block text={output} label="Output of the slice" />}
    </>
  );
}

function SlicedProgram(props: Props): JSX.Element {
  const { live, run, slicing, change, line: cursor } = props;
  const [{ file }] = slicing.findings;
  const first = useLater(() => settled(programOf(slicing, prunerOf(live.backEnd, run, file))), [slicing]);
  const [result, setResult] = useState<Settled<Checked>>();
  const [running, setRunning] = useState<AbortController>();
  useEffect(() => () => running?.abort(), [running]);
  const pruned = result?.answer?.tried ?? first?.answer;
  const problem = result?.problem ?? first?.problem;
  const text = useMemo(() => Text.of({ path: file.path, lines: new LineIndex(pruned?.text ?? '') }), [pruned]);

  async function runIt(): Promise<void> {
    const controller = new AbortController();
    setResult(undefined);
    setRunning(controller);
    setResult(await settled(check(live.backEnd, props, controller.signal)));
    setRunning(undefined);
  }

  return (
    <>
      <div class="listing sliced" tabIndex={0} role="group" aria-label="The slice as a program" aria-busy={!first}>
        <div class="rows" style={{ '--digits': String(file.lines.count).length }}>
          {pruned?.lines.slice(0, pruned.text.split('\n').length - 1).map((line, i) => (
            <div class={classes('row', line === cursor && 'cursor')} onClick={() => change({ file: file.path, line })}>
              <span class="number">{line}</span>
              <span class="line">
                <Code text={text} line={i + 1} />
              </span>
            </div>
          ))}
        </div>
      </div>
      <div class="ending" tabIndex={0}>
        <div class="controls">
          <button class="primary" disabled={!pruned} onClick={() => (running ? running.abort() : runIt())}>
            {running ? 'Stop the slice' : 'Run the slice'}
          </button>
          <button disabled={!pruned} onClick={() => download(`sliced-${file.path}`, 'text/plain', pruned!.text)}>
            Download
          </button>
        </div>
        <div class="verdict" role="status">
          {result?.answer ? (
            <Verdict {...props} checked={result.answer} />
          ) : (
            <p class={problem ? 'bad' : 'share'}>
              <Prose text={problem ? `${problem.message}.` : running ? 'Running…' : 'Does it give the same value?'} />
            </p>
          )}
        </div>
      </div>
    </>
  );
}

export function ProgramPanel({ tabs, ...props }: Props & { tabs: JSX.Element }): JSX.Element {
  const obstacle = obstacleIn(props);
  return (
    <>
      <div class="bar">{tabs}</div>
      {obstacle === undefined ? <SlicedProgram key={props.slicing} {...props} /> : <p class="empty">{obstacle}.</p>}
    </>
  );
}
