// What a page shows for a `whyslice` command, and the words on the button that does so.
import { parseArgs, type ParseArgsConfig } from 'node:util';
import { resolveCriterion } from '../../instrument/criterion.ts';
import { chooseTechniques } from '../../ranking/techniques.ts';
import { parseCriterion } from '../../slicer/criteria/criterion.ts';
import { spotOf } from '../../slicer/facts.ts';
import { COMBINATIONS, DIRECTIONS, KINDS } from '../../slicer/result.ts';
import { graphsOf } from '../../slicer/static/graphs.ts';
import { parseFile, type ParsedFile } from '../../slicer/static/unit.ts';
import { demandOneOf } from '../../support/problem.ts';
import { ordinal } from '../../support/wording.ts';
import { GRAPH_KINDS, type GraphKind } from '../../viz/function-graphs.ts';
import type { Goal, ProgramText, SliceGoal, Start } from '../../viz/html/course.ts';

export interface Translation {
  goal: Goal;
  /** With its `code` in backticks. */
  label: string;
  /** The files that the command would write. */
  written?: (string | undefined)[];
}

/** A command's goal, and the output that the lesson quotes for it. */
export interface Answered {
  goal: Goal;
  output: string;
}

/** The file of the program that a command means by a name. Throws if there is none. */
export type FileNamed = (name: string) => ProgramText;

const [TEXT, FLAG] = [{ type: 'string' }, { type: 'boolean' }] as const;
const TEXTS = { type: 'string', multiple: true } as const;
const OUT = { o: TEXT, 'expect-output': TEXT } as const;

/** Nothing if there is a flag that the page has no control for. */
function flagsOf<const Options extends NonNullable<ParseArgsConfig['options']>>(
  words: string[],
  options: Options,
): ReturnType<typeof parseArgs<{ options: Options; allowPositionals: true }>> | undefined {
  const args = words.includes('--') ? words.slice(0, words.indexOf('--')) : words;
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch {
    return undefined;
  }
}

const parsed = ({ name, text }: ProgramText): ParsedFile => parseFile(name, text);

/** A start is missing where the line has no value to click. */
function startsAt(place: string, fileNamed: FileNamed): { start?: Start; words: string }[] {
  const { file: name, line, expression } = parseCriterion(place);
  const { file, syntax } = parsed(fileNamed(name));
  const spots = resolveCriterion(syntax.parsed, () => syntax.scopes, line, expression).map(spotOf);
  return spots.map(({ kind, span }) => ({
    start: kind === 'before' ? undefined : { kind, span, file: file.path, line },
    words: `\`${file.quote(span, 40)}\` at line ${line}`,
  }));
}

function labelOf({ view, panel, kind, direction, combine, occurrence }: SliceGoal, subjects: string[]): string {
  const sort = view === 'static' ? 'static' : { backward: kind, forward: 'forward', both: 'two-way' }[direction];
  const subject = `${subjects.join(' and ') || 'what has failed'}${occurrence ? `, the ${ordinal(occurrence)} time` : ''}`;
  const slice =
    combine === 'union'
      ? `the ${sort} slice of ${subject}`
      : `the slices of ${subjects.length > 0 ? subject : 'the failing tests'}, joined by ${combine}`;
  if (view === 'story') return `Tell the story of ${subject}`;
  if (view === 'exercise') return `Guess ${slice}`;
  return `Show ${slice}${{ graph: '', narration: ', with its narration', program: ' as a program' }[panel]}`;
}

function slice(words: string[], fileNamed: FileNamed): Translation | undefined {
  const { values: flags, positionals = [] } =
    flagsOf(words, {
      ...{ at: TEXTS, 'why-not': TEXT, occurrence: TEXT, kind: TEXT, direction: TEXT },
      ...{ combine: TEXT, emit: TEXT, narrate: FLAG, story: FLAG, lines: FLAG, exercise: FLAG, ...OUT },
    }) ?? {};
  if (flags === undefined || !/^\d*$/.test(flags.occurrence ?? '')) return undefined;
  positionals.forEach(fileNamed);
  const { at = [], 'why-not': whyNot, direction = 'backward', combine = 'union' } = flags;
  const isOfTests = at.length === 0 && whyNot === undefined && words.includes('--');
  const { kind = isOfTests && combine === 'union' ? 'relevant' : 'full' } = flags;
  demandOneOf('kind of slice', kind, [...KINDS, 'static']);
  demandOneOf('direction', direction, DIRECTIONS);
  demandOneOf('way to combine', combine, COMBINATIONS);
  const chosen = at.flatMap((place) => startsAt(place, fileNamed));
  if (chosen.some(({ start }) => start === undefined)) return undefined;

  // It refuses a line that has no code.
  if (whyNot !== undefined) startsAt(whyNot, fileNamed);
  const blocked = whyNot === undefined ? undefined : parseCriterion(whyNot);
  const starts = chosen.map(({ start }) => start!);
  if (blocked) starts.push({ kind: 'why-not', file: fileNamed(blocked.file).name, line: blocked.line });
  const goal = {
    view: kind === 'static' ? 'static' : flags.exercise ? 'exercise' : flags.story ? 'story' : 'slice',
    panel: flags.emit ? 'program' : flags.narrate ? 'narration' : 'graph',
    ...{ starts, occurrence: Number(flags.occurrence ?? 0), kind: kind === 'static' ? 'full' : kind },
    ...{ direction, combine },
  } as SliceGoal;
  const subjects = chosen.map((each) => each.words);
  const label = blocked ? `Ask why line ${blocked.line} did not run` : labelOf(goal, subjects);
  const isDrawn = /\.(svg|dot)$/.test(flags.o ?? '');
  return { goal, label: isDrawn ? label.replace(/^Show/, 'Draw the graph of') : label, written: [flags.o, flags.emit] };
}

function graph(words: string[], fileNamed: FileNamed): Translation | undefined {
  const { values: flags, positionals = [] } = flagsOf(words, { function: TEXT, kind: TEXT, o: TEXT }) ?? {};
  if (flags === undefined || positionals.length !== 1) return undefined;
  const { kind = 'flow' } = flags;
  demandOneOf('kind of graph', kind, GRAPH_KINDS);
  const [, name, line] = /^([^]*?)(?::(\d+))?$/.exec(positionals[0])!;
  const data = graphsOf(parsed(fileNamed(name)), flags.function ?? (line === undefined ? undefined : Number(line)));
  return {
    goal: {
      view: 'graphs',
      file: data.file,
      line: data.nodes.find((node) => node.line !== null)?.line ?? 1,
      graph: kind as GraphKind,
    },
    label: `Draw the graphs of ${data.function === undefined ? 'the top level' : `\`${data.function}\``}`,
    written: [flags.o],
  };
}

function locate(words: string[]): Translation | undefined {
  const { values: flags } = flagsOf(words, { technique: TEXT, top: TEXT, o: TEXT }) ?? {};
  if (flags === undefined) return undefined;
  const [technique, ...more] =
    flags.technique === undefined ? ['combined'] : chooseTechniques(flags.technique, undefined, 'reruns').keys();
  // The page has each technique by itself, and all of them combined.
  if (more.length > 0) return undefined;
  const label = `Rank the statements${flags.technique === undefined ? '' : ` by \`${technique}\``}`;
  return { goal: { view: 'ranking', technique }, label, written: [flags.o] };
}

/** A page's story may have an entry more than a terminal's, so the quoted output says which line a number means. */
function why([number, ...rest]: string[], fileNamed: FileNamed, before?: Answered): Translation | undefined {
  if (rest.length > 0 || before?.goal.view !== 'story' || before.goal.entry) return undefined;
  const [, , name, line] =
    [...before.output.matchAll(/^ *(\d+) +(\S+):(\d+) /gm)].find((row) => row[1] === number) ?? [];
  if (name === undefined) return undefined;
  const entry = { file: fileNamed(name).name, line: Number(line) };
  return { goal: { ...before.goal, entry }, label: `Ask why, from the story's entry for line ${line}` };
}

/** `before` is the command before. There is nothing for a command that a page cannot carry out. */
export function translate(
  [name, ...words]: string[],
  fileNamed: FileNamed,
  before?: Answered,
): Translation | undefined {
  switch (name) {
    case 'slice':
      return slice(words, fileNamed);
    case 'graph':
      return graph(words, fileNamed);
    case 'locate':
      return locate(words);
    case 'why':
      return why(words, fileNamed, before);
    case 'switch':
      return flagsOf(words, OUT) && { goal: { view: 'search' }, label: 'Find critical predicates' };
    default:
      return undefined;
  }
}
