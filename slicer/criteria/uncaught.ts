// The criterion of a run that crashed: the step that raised the error.
import type { Recording } from '../../trace/recording.ts';
import type { Finding } from './criterion.ts';
import { findFault } from './fault.ts';

/** Of several crashes, that of the last process to start counts: a parent often fails because its child did. */
export function findUncaught(recording: Recording): Finding | undefined {
  const { trace } = recording;
  for (const [stream, counted] of [...recording.counts].reverse()) {
    const [note] = stream.notesOf('uncaught');
    if (note === undefined) continue;
    const fault = findFault(recording, stream, note, note.step, note.error);
    if (fault !== undefined) return fault;
    const step = stream.ownStep(note.step);
    const located = trace.sites[stream.siteOf(step)];
    // Where the engine raised the error between steps, only its stack knows the line.
    const framed = note.step <= 0 ? trace.files.find(({ source }) => source.firstSite === note.at?.[0]) : undefined;
    const file = framed ?? located?.file;
    if (file === undefined) continue;
    const count = framed ? 1 : counted.counts[located!.id];
    return {
      kind: 'error',
      file,
      line: framed ? note.at![1] : located!.site.lines[0],
      expression: framed ? file.lines.textOf(note.at![1]).trim() : file.quote(located!.site.span),
      stream,
      occurrence: count,
      occurrences: count,
      steps: step > 0 ? [step] : [],
      roots: [note.step],
      values: [],
      error: note.error,
      isRaised: true,
      warnings: [],
    };
  }
  return undefined;
}
