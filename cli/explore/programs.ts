// What a live page offers to run.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { demand } from '../../support/problem.ts';
import { readSource } from '../../support/source-files.ts';
import { BLANK, type Program } from '../../viz/html/report.ts';
import { MOST_BYTES } from './guard.ts';

const EXAMPLES = path.resolve(import.meta.dirname, '../../../examples/lessons');

/** What an example should print is in a file beside it. */
function exampleOf(name: string): Program {
  const file = path.join(EXAMPLES, name);
  const output = file.replace(/\.js$/, '.out');
  const expected = existsSync(output) ? readFileSync(output, 'utf8') : '';
  return { name, title: `Lesson ${name.replace('-', ': ').replace(/\.js$/, '')}`, text: readSource(file), expected };
}

export function programsOf(own: string | undefined, expected = ''): Program[] {
  const examples = readdirSync(EXAMPLES).filter((name) => /^\d-\w+\.js$/.test(name));
  const offered = [...examples.map(exampleOf), { name: BLANK, title: 'New program', text: '', expected: '' }];
  if (own === undefined) return offered;
  const [name, text] = [path.basename(own), readSource(own)];
  demand(
    Buffer.byteLength(JSON.stringify([text, expected])) < MOST_BYTES,
    `${name} is too large to edit in a page`,
    'Use `whyslice slice -o report.html`.',
  );
  return [{ name, title: name, text, expected }, ...offered.filter((each) => each.name !== name)];
}
