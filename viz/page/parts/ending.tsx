// How a run ended, and what it printed.
import type { JSX } from 'preact';
import type { ShownRun } from '../../html/report.ts';
import { printable } from '../../printable.ts';
import { Prose } from './controls.tsx';

export function Block({ text, label }: { text: string; label: string }): JSX.Element {
  // eslint-disable-next-line no-control-regex -- colour codes
  const plain = text.replace(/\x1b\[[\d;]*m/g, '').trimEnd();
  return <pre aria-label={label}>{plain.split(/\r?\n/).map(printable).join('\n')}</pre>;
}

export function Ending({
  run: { verdict, output },
  summary = [],
}: {
  run: ShownRun;
  summary?: string[];
}): JSX.Element | null {
  if (verdict === undefined) return null;
  return (
    <div class="ending" tabIndex={0}>
      <p class={verdict.isGood ? 'good' : 'bad'} role="status">
        <b>
          {verdict.isGood ? '✓' : '✗'} {printable(verdict.text)}
        </b>{' '}
        {printable(verdict.message?.replace(/\s+/g, ' ') ?? '')}
      </p>
      {summary.map((text) => (
        <p class="found">
          <Prose text={text} />
        </p>
      ))}
      {output && <Block text={output} label="Output" />}
    </div>
  );
}
