// A lesson's text, beside whatever view is on show.
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { Lesson } from '../../html/course.ts';
import { printable } from '../../printable.ts';
import type { Liveness, Shown } from '../context.ts';
import { useKeys } from '../hooks.ts';
import { NEW_PROGRAM } from '../live/runs.ts';
import { useSteps } from './steps.ts';

export function LessonPane({ lesson, ...shown }: Shown & { live: Liveness; lesson: Lesson }): JSX.Element {
  const { state, change } = shown;
  const { take, notice } = useSteps(shown);
  const text = useRef<HTMLDivElement>(null);
  /** Where the reader was in the text, for the key that leads back there. */
  const place = useRef<HTMLElement>(null);
  const isOpen = state.lesson === 'open';
  useKeys({
    l() {
      change({ lesson: 'open' });
      requestAnimationFrame(() => (place.current ?? text.current)?.focus());
    },
  });

  function open(program: string): void {
    change({ ...NEW_PROGRAM, program, version: '' });
    requestAnimationFrame(() => document.querySelector<HTMLElement>('.lesson-text')?.focus());
  }

  function press({ target }: MouseEvent): void {
    const button = (target as Element).closest('button');
    const { step, program } = button?.dataset ?? {};
    if (program !== undefined) open(program);
    if (step === undefined) return;
    button!.classList.add('taken');
    take(lesson.steps[Number(step)]);
  }

  return (
    <aside class="lesson" aria-label="Lesson" data-state={state.lesson}>
      <h2>
        <button aria-expanded={isOpen} onClick={() => change({ lesson: isOpen ? 'folded' : 'open' })}>
          <span>{printable(lesson.title)}</span>
          <small aria-hidden="true">{isOpen ? 'Hide' : 'Show'}</small>
        </button>
      </h2>
      <div
        class="lesson-text scrolls"
        ref={text}
        hidden={!isOpen}
        tabIndex={0}
        role="group"
        aria-label="Text of the lesson"
        onClick={press}
        onFocusIn={({ target }) => (place.current = target as HTMLElement)}
      >
        <div dangerouslySetInnerHTML={{ __html: lesson.html }} />
        {lesson.next && (
          <button class="link next" data-program={lesson.next.name}>
            Next: {printable(lesson.next.title)}
          </button>
        )}
      </div>
      <p class="notices" role="status" hidden={!isOpen || notice === undefined}>
        {notice}
      </p>
    </aside>
  );
}
