// LCOV's tracefiles. A test is named by `TN:`, or else by its file.
import { refuse, type Place } from '../../support/problem.ts';
import { linesIn, type InputFile } from '../../support/reader.ts';
import type { Coverage, Element } from './coverage.ts';

interface Section {
  file: string;
  start: Place;
  functions: (NonNullable<Element['function']> & { end: number })[];
  counts: [line: number, count: number][];
}

const AGAIN = 'Make the file again, as with `lcov --capture --test-name NAME`.';

export const isLcov = ({ name, text }: InputFile): boolean =>
  /\.(?:info|lcov)$/i.test(name) || /^(?:\s|#.*\n)*(?:TN|SF):/.test(text);

/** Before version 2 a function has no end. From 2.2 its place and its name are on two lines. */
function noteFunction({ functions }: Section, key: string, value: string): void {
  const [, line, end = Infinity, name = ''] =
    (key === 'FN' ? /^(\d+),(?:(\d+),)?(.*)$/ : /^\d+,(\d+)(?:,(\d+))?$/).exec(value) ?? [];
  if (key === 'FNA' && functions.length > 0) functions.at(-1)!.name ||= value.replace(/^\d+,\d+,/, '');
  else if (line !== undefined) functions.push({ name, line: Number(line), column: 1, end: Number(end) });
}

export function readLcov(coverage: Coverage, input: InputFile, nameOfFile: string): void {
  let named: { name: string; place: Place } | undefined;
  let section: Section | undefined;

  function end({ file, start, functions, counts }: Section): void {
    const { name, place } = named ?? { name: nameOfFile, place: start };
    const { covered } = coverage.test(name, () => place);
    functions.sort((a, b) => a.line - b.line);
    for (const [line, count] of counts) {
      const around = functions.findLast((each) => each.line <= line && line <= each.end);
      const index = coverage.element({ file, line, function: around });
      if (count > 0) covered.push(index);
    }
  }

  for (const place of linesIn(input).filter(({ text }) => !text.startsWith('#'))) {
    const [, key = place.text, value] = /^([A-Z]+):(.*)$/.exec(place.text) ?? [];
    if (value === undefined && key !== 'end_of_record')
      refuse('bad-input', 'This is no line of LCOV, such as `DA:12,1`', AGAIN, place);
    if (key === 'TN' || key === 'SF') {
      if (section !== undefined)
        refuse('bad-input', `The record of ${section.file} has no \`end_of_record\` before this`, AGAIN, place);
      if (key === 'SF') section = { file: value, start: place, functions: [], counts: [] };
      else named = value.trim() === '' ? undefined : { name: value.trim(), place };
    } else if (section === undefined) refuse('bad-input', 'No `SF:` line says which file this is about', AGAIN, place);
    else if (key === 'end_of_record') section = void end(section);
    else if (key === 'FN' || key === 'FNL' || key === 'FNA') noteFunction(section, key, value);
    else if (key === 'DA') {
      const [, line, count] =
        /^(\d{1,9}),(-?\d+(?:\.\d*)?(?:e\+?\d+)?)(?:,.*)?$/i.exec(value) ??
        refuse('bad-input', '`DA:` takes a line and a count, as in `DA:12,1`', AGAIN, place);
      // Compilers give line 0 to code of their own.
      if (Number(line) > 0) section.counts.push([Number(line), Number(count)]);
    }
  }
  if (section !== undefined)
    refuse('bad-input', 'This record has no `end_of_record`, so the file was cut short', AGAIN, section.start);
}
