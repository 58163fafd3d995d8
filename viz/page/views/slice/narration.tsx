// The slice in words, one dependence a sentence.
import type { JSX } from 'preact';
import type { Sliced } from '../../context.ts';
import { useLater } from '../../hooks.ts';
import { classes, Prose } from '../../parts/controls.tsx';

export function NarrationPanel({ slicing, change, file, line, tabs }: Sliced & { tabs: JSX.Element }): JSX.Element {
  const narration = useLater(() => slicing.narrate(), [slicing]);
  return (
    <>
      <div class="bar">{tabs}</div>
      {narration?.length === 0 && <p class="empty">It depends on no other line.</p>}
      <ol class="narration scrolls">
        {narration?.map(({ text, kind, cause }) => (
          <li class={classes(kind, cause.file === file.path && cause.line === line && 'marked')}>
            <button onClick={() => change(cause)}>
              <Prose text={text} />
            </button>
          </li>
        ))}
      </ol>
    </>
  );
}
