// What a live page offers to run.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { lessonOf } from '../../commands/lessons/render.ts';
import { decodeText } from '../../support/decode.ts';
import { groupBy } from '../../support/maps.ts';
import { demand, refuse } from '../../support/problem.ts';
import { readSource } from '../../support/source-files.ts';
import { BLANK, type Program } from '../../viz/html/report.ts';
import { MOST_BYTES } from './guard.ts';

const ROOT = path.resolve(import.meta.dirname, '../../..');
const CODE = /(?<!\.d)\.[cm]?[jt]sx?$/;
/** A program's settings are not among its data. */
const DATA = /(?<![\\/](package|package-lock|tsconfig))\.json$/;
const TESTS = /\.(test|spec)\.\w+$/;
const FORMAT =
  'A program is NAME.js, NAME.ts or a folder NAME, with NAME.md for its lesson and NAME.out for its output.';

const isFolder = (file: string): boolean => statSync(file, { throwIfNoEntry: false })?.isDirectory() === true;
const stemOf = (file: string): string => path.basename(file).replace(/(\.test|\.spec)?\.\w+$/, '');
const shown = (file: string): string => path.relative('.', file) || '.';
/** The editor has one kind of line break, and a lesson's places must mean the same there. */
const textOf = (file: string): string => decodeText(readFileSync(file)).replace(/\r\n/g, '\n');

/** Lesson 10 comes after lesson 9. */
const entriesOf = (folder: string): string[] =>
  readdirSync(folder)
    .filter((name) => !name.startsWith('.') && name !== 'node_modules')
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .map((name) => path.join(folder, name));

function codeIn(folder: string): string[] {
  const entries = entriesOf(folder);
  const inner = entries.find((each) => isFolder(each) && codeIn(each).length > 0);
  if (inner !== undefined)
    refuse('usage', `${shown(inner)} is a folder inside a program`, `Move its files up to ${shown(folder)}.`);
  return entries.filter((each) => CODE.test(each) && !isFolder(each));
}

/** The file that a program starts from comes first. */
function inOrder(name: string, files: string[]): string[] {
  const sources = files.filter((file) => !TESTS.test(file));
  const named = sources.filter((file) => ['main', 'index', name].includes(stemOf(file)));
  const isClear = sources.length === 1 || named.length === 1 || (named.length === 0 && sources.length < files.length);
  demand(
    isClear,
    `It is not clear which of ${sources.map(shown).join(', ')} starts the program ${name}`,
    'Give each program a name of its own. In a folder, call the first file main.js.',
  );
  const first = named.at(0) ?? sources.at(0) ?? files[0];
  return [first, ...files.filter((file) => file !== first)];
}

function demandEditable({ name, text, others, expected }: Program, help: string): void {
  const bytes = Buffer.byteLength(JSON.stringify([text, others, expected]));
  demand(bytes < MOST_BYTES, `${name} is too large to edit in a page`, help);
}

/** The files of each program, by its NAME. */
function filesIn(folder: string): Map<string, string[]> {
  const entries = entriesOf(folder).filter((each) => (isFolder(each) ? codeIn(each).length > 0 : CODE.test(each)));
  const groups = groupBy(entries, (each) => (isFolder(each) ? path.basename(each) : stemOf(each)));
  demand(groups.size > 0, `${shown(folder)} holds no program`, FORMAT);
  const found = new Map<string, string[]>();
  for (const [name, own] of groups) {
    const files = own.flatMap((each) => (isFolder(each) ? codeIn(each) : each));
    demand(
      own.length === 1 || !own.some(isFolder),
      `${own.map(shown).join(' and ')} have the same name`,
      'Rename one.',
    );
    const data = own.filter(isFolder).flatMap((each) => entriesOf(each).filter((file) => DATA.test(file)));
    found.set(name, [...inOrder(name, files), ...data]);
  }
  // Links and a student's edits go by the name of a program's first file.
  const firsts = [BLANK, ...[...found.values()].map(([first]) => first)];
  for (const [name, same] of groupBy(firsts, (file) => path.basename(file)))
    demand(
      same.length === 1,
      `Two programs start from a file named ${name}: ${same.map(shown).join(' and ')}`,
      'Name the first file of a folder after that folder, as in sorting/sorting.js.',
    );
  return found;
}

function programsIn(folder: string, lessons = folder): Program[] {
  if (!isFolder(folder)) refuse('missing-file', `There is no folder ${shown(folder)}`, 'Give a folder of lessons.');
  const found = filesIn(folder);
  for (const file of entriesOf(folder).filter((each) => /(?<!\breadme)\.(md|out)$/i.test(each)))
    demand(found.has(path.parse(file).name), `${shown(file)} belongs to no program`, FORMAT);
  const lessonAt = (name: string): string => path.join(lessons, `${name}.md`);
  const links = new Map([...found].map(([name, [first]]) => [lessonAt(name), path.basename(first)]));
  const programs = [...found].map(([name, paths]): Program => {
    const files = paths.map((file) => ({ name: path.basename(file), text: textOf(file) }));
    const output = path.join(folder, `${name}.out`);
    const lesson = existsSync(lessonAt(name)) ? lessonOf(lessonAt(name), files, links) : undefined;
    const program = {
      ...files[0],
      title: lesson?.title ?? name,
      expected: existsSync(output) ? textOf(output) : '',
      ...(files.length > 1 && { others: files.slice(1) }),
      ...(lesson && { lesson }),
    };
    demandEditable(program, 'Shorten it, or take it out of the folder.');
    return program;
  });
  const taught = programs.filter(({ lesson }) => lesson !== undefined);
  for (const [i, { name, title }] of taught.slice(1).entries()) taught[i].lesson!.next = { name, title };
  return programs;
}

/** `folder` holds a teacher's programs and lessons, which take the place of whyslice's own. */
export function programsOf(own: string | undefined, expected = '', folder?: string): Program[] {
  const examples =
    folder === undefined
      ? programsIn(path.join(ROOT, 'examples/lessons'), path.join(ROOT, 'docs/lessons'))
      : programsIn(path.resolve(folder));
  const offered = [...examples, { name: BLANK, title: 'New program', text: '', expected: '' }];
  if (own === undefined) return offered;
  const name = path.basename(own);
  const program = { name, title: name, text: readSource(own), expected };
  demandEditable(program, 'Use `whyslice slice -o report.html`.');
  return [program, ...offered.filter((each) => each.name !== name)];
}
