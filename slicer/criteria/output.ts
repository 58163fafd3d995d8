// The criterion of a text that the program wrote, or of one field of it.
import { nearest } from '../../support/nearest.ts';
import { refuse, type Problem } from '../../support/problem.ts';
import { clip, plural } from '../../support/wording.ts';
import type { Origin } from '../../trace/format.ts';
import type { Branch, OutputNote } from '../../trace/notes.ts';
import type { Recording } from '../../trace/recording.ts';
import type { Finding } from './criterion.ts';

const TEXT_WIDTH = 200;

/** `a.b[0]`, `a.b.0`, `$.a["b.c"]`, or the JSON pointer `/a/b/0`. */
function keysOf(field: string): string[] {
  if (field.startsWith('/'))
    return field
      .slice(1)
      .split('/')
      .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  const parts = field.replace(/^\$(?=[.[])/, '').matchAll(/\[(["'])(.*?)\1\]|[^.[\]]+/g);
  return [...parts].map(([whole, , inside]) => inside ?? whole);
}

function jsonIn({ text }: OutputNote): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const originsIn = ({ origin, branches }: Branch): Origin[] => [origin, ...branches.flatMap(originsIn)];

function fieldOf(note: OutputNote, field: string, warnings: Problem[]): { roots: Origin[]; shown: string | null } {
  const keys = keysOf(field);
  let value = jsonIn(note);
  const isJson = value !== undefined;
  let branch: Branch | undefined = note.fields && { key: '', origin: note.subject!, branches: note.fields };
  if (!isJson && branch === undefined)
    refuse(
      'no-such-field',
      'That output is neither JSON nor an object',
      'Leave out `{ field }`, or match another output.',
    );
  const path: Origin[] = [];
  for (const key of keys) {
    const names: string[] = isJson
      ? Object.keys(Object(value) === value ? (value as object) : {})
      : branch!.branches.map((each) => String(each.key));
    const next: Branch | undefined = branch?.branches.find((each) => String(each.key) === key);
    // A field that the JSON lacks may be the very fault, if it was `undefined`.
    if (!names.includes(key) && next === undefined) {
      const [near] = nearest(key, names);
      refuse(
        'no-such-field',
        `That output has no field \`${field}\``,
        near
          ? `Did you mean \`${near}\`?`
          : `Where \`${key}\` should be, it has ${names.slice(0, 8).join(', ') || 'no fields'}.`,
      );
    }
    value = (value as Record<string, unknown> | undefined)?.[key];
    // What is no plain object or array has one origin for all that it holds.
    if (next === undefined && (branch?.branches.length ?? 0) > 0) path.push(...originsIn(branch!));
    path.push(branch?.origin ?? 0);
    branch = next;
  }
  const shown = isJson ? clip(JSON.stringify(value) ?? 'undefined', TEXT_WIDTH) : null;
  if (note.fields !== undefined) return { roots: [note.step, ...path, ...(branch ? originsIn(branch) : [])], shown };
  const message = 'The fields of that output cannot be told apart, so the slice is that of all of it';
  warnings.push({
    code: 'whole-output',
    message,
    help: 'They can where the program passes an object, or its `JSON.stringify`, of up to 5,000 entries.',
  });
  return { roots: [note.step, note.origin], shown };
}

/** By default from the last output that holds `text`. */
export function findOutput(
  recording: Recording,
  text: string,
  field: string | undefined,
  wanted: number | undefined,
): Finding {
  const all = recording.streams.flatMap((stream) =>
    stream.notesOf('output').flatMap((note) => (stream.holds(note.step) || note.step === 0 ? { stream, note } : [])),
  );
  const found = all.filter(({ note }) => note.text.includes(text));
  if (found.length === 0) {
    const last = all.length > 0 ? ` The last was ${JSON.stringify(clip(all.at(-1)!.note.text, 80))}.` : '';
    const help = `The text must be inside one write to standard output or to an HTTP response, and not compressed.${last}`;
    refuse('no-such-output', `${JSON.stringify(text)} is in none of ${plural(all.length, 'output')}`, help);
  }
  // A parent passes on what its workers have written.
  const traced = found.filter(({ stream, note }) => recording.trace.sites[stream.siteOf(stream.ownStep(note.step))]);
  if (traced.length === 0)
    refuse(
      'no-such-output',
      `No traced call led to ${JSON.stringify(text)}`,
      'A package or a pipe wrote it by itself. `{ include }` traces a package.',
    );
  const { stream, note } =
    traced.at((wanted ?? 0) - 1) ??
    refuse(
      'no-such-occurrence',
      `There is no occurrence ${wanted}: it was written ${plural(traced.length, 'time')}`,
      `Pick one from 1 to ${traced.length}.`,
    );
  const step = stream.ownStep(note.step);
  const { file, site } = recording.trace.sites[stream.siteOf(step)]!;
  const warnings: Problem[] = [];
  const whole = { roots: [note.step, note.origin], shown: JSON.stringify(clip(note.text.trimEnd(), TEXT_WIDTH)) };
  return {
    ...{ file, line: site.lines[0], stream, steps: [step], values: [], warnings },
    ...{ occurrence: wanted ?? traced.length, occurrences: traced.length, to: note.to, field },
    kind: 'output',
    ...(field === undefined
      ? { expression: file.quote(site.span), ...whole }
      : { expression: field, ...fieldOf(note, field, warnings) }),
  };
}
