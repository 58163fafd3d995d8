// The predicates of a run with their outcomes, for the prompt.
import type { EvaluatedInstance } from '../predswitch/experiment.ts';
import { groupBy } from '../support/maps.ts';
import { fit } from './fit.ts';
import { printable } from './printable.ts';
import type { Colors } from './style.ts';

const MOST_ROWS = 40;
const MOST_MARKS = 24;
const TEXT_WIDTH = 44;

export const instanceName = ({ number, isSetUp }: Pick<EvaluatedInstance, 'number' | 'isSetUp'>): string =>
  `#${isSetUp ? 'setup:' : ''}${number}`;

const more = (all: number, hint: string): string[] => (all > MOST_ROWS ? [`and ${all - MOST_ROWS} more; ${hint}`] : []);

function marksOf(own: EvaluatedInstance[], colors: Colors): string {
  const markOf = ({ outcome, isForced }: EvaluatedInstance): string => {
    const mark = outcome === undefined ? '?' : outcome ? 'T' : 'F';
    return isForced ? colors.magenta(`[${mark}]`) : (outcome ? colors.green : colors.yellow)(mark);
  };
  const count = (outcome: boolean): number => own.filter((each) => each.outcome === outcome).length;
  const rest =
    own.length > MOST_MARKS ? colors.dim(` … of ${own.length}: ${count(true)} true, ${count(false)} false`) : '';
  const groups = [...groupBy(own.slice(0, MOST_MARKS), ({ isSetUp }) => isSetUp)];
  return (
    groups
      .map(([isSetUp, some]) => (isSetUp ? `(setup: ${some.map(markOf).join(' ')})` : some.map(markOf).join(' ')))
      .join(' ') + rest
  );
}

/** One row for each predicate, with the short number that `numberOf` gives it. */
export function renderPredicates(
  all: EvaluatedInstance[],
  numberOf: (name: string) => number,
  colors: Colors,
): string[] {
  const groups = [...groupBy(all, ({ predicate }) => predicate)].sort(
    ([a], [b]) => numberOf(a.name) - numberOf(b.name),
  );
  const rows = groups.slice(0, MOST_ROWS).map(([{ name, text }, own]) => ({
    number: String(numberOf(name)),
    name: printable(name),
    code: fit(printable(text), TEXT_WIDTH),
    marks: marksOf(own, colors),
  }));
  const widest = (widthOf: (row: (typeof rows)[number]) => number): number => Math.max(...rows.map(widthOf));
  const [digits, names, codes] = [
    widest(({ number }) => number.length),
    widest(({ name }) => name.length),
    widest(({ code }) => code.width),
  ];
  return [
    ...rows.map(
      ({ number, name, code, marks }) =>
        `${colors.bold(number.padStart(digits + 2))}  ${colors.dim(name.padEnd(names))}  ${code.text}${' '.repeat(codes - code.width)}  ${marks}`,
    ),
    ...more(groups.length, '`list TEXT` keeps to those with that in their place or code.'),
  ];
}

export function renderInstances(own: EvaluatedInstance[], colors: Colors): string[] {
  const shown = own.slice(0, MOST_ROWS);
  const width = Math.max(...shown.map((each) => instanceName(each).length));
  return [
    ...shown.map(
      (each) =>
        `  ${colors.bold(instanceName(each).padEnd(width))}  ${printable(each.describe() ?? 'its value was not kept')}`,
    ),
    ...more(own.length, 'a range such as `#41-80` shows others.'),
  ];
}
