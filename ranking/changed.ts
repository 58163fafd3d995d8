// The statements that hunks have changed, or that stand around them.
import { isComment, linesIn, lineWithout, type Hunk } from '../regression/hunks.ts';
import type { Trial } from '../regression/search.ts';
import type { Statement, Statements } from '../spectrum/statements.ts';
import { LineIndex } from '../support/line-index.ts';
import { getOrInsert, groupBy } from '../support/maps.ts';
import type { CountedSource } from '../trace/counters.ts';
import type { Test } from '../trace/tests/results.ts';
import { tallyCounters } from '../trace/tests/tally.ts';

/** How a statement stands to a change. One that is `bypassed` is new, and no longer runs once the culprits are undone. */
export type Role = 'inside' | 'gap' | 'bypassed' | 'beside';

export interface Part {
  role: Role;
  /** Set if the first changed line of the statement is not its own first. */
  place?: { line: number; column: number };
}

/** The first of these holds where a statement has several. */
const ROLES: Role[] = ['inside', 'gap', 'bypassed', 'beside'];

export class ChangedStatements {
  readonly #statements: Statements;
  readonly #starting: Map<string, Statement[]>;
  readonly #counted: Map<string, CountedSource>;
  readonly #lines = new Map<CountedSource, LineIndex>();

  constructor(statements: Statements, counted: CountedSource[]) {
    this.#statements = statements;
    this.#starting = groupBy(statements.all, ({ file, line }) => `${line}:${file.path}`);
    this.#counted = new Map(counted.map((source) => [source.path, source]));
  }

  #linesOf(source: CountedSource): LineIndex {
    return getOrInsert(this.#lines, source, () => new LineIndex(source.text));
  }

  /** Those that start on a line of a source, or else the one around it. A build that is committed has hunks too. */
  #onLine(name: string, line: number): Statement[] {
    if (this.#statements.hasFile(name))
      return this.#starting.get(`${line}:${name}`) ?? [this.#statements.at(name, line) ?? []].flat();
    const built = this.#counted.get(name);
    if (built === undefined) return [];
    const lines = this.#linesOf(built);
    const start = lines.startOf(line) + Math.max(lines.textOf(line).search(/\S/), 0);
    return [this.#statements.around(name, [start, start + 1]) ?? []].flat();
  }

  /** The nearest lines of code above and below. */
  #linesAround({ change, kind, start, added }: Hunk): number[] {
    if (kind !== 'lines' || !(this.#statements.hasFile(change.name) || this.#counted.has(change.name))) return [];
    const lines = change.after!.text.split(/\r\n?|\n/);
    const above = lines.findLastIndex((text, i) => i < start && !isComment(text));
    const below = lines.findIndex((text, i) => i >= start + added.length && !isComment(text));
    return [above + 1, below + 1].filter((line) => line > 0);
  }

  /** The new lines of other hunks on which these tests ran nothing in a trial. */
  bypassedIn({ hunks: undone, repeats, counted }: Trial, tests: Test[], all: Hunk[]): [Hunk, number][] {
    const again = tests.flatMap((test) => repeats.get(test) ?? []);
    const raised = tallyCounters(again.map(({ setUp, enclosing, early }) => [...setUp, ...enclosing, ...early.counts]));
    const others = all.filter((hunk) => !undone.includes(hunk) && this.#counted.has(hunk.change.name));
    return [...groupBy(others, ({ change }) => change)].flatMap(([change, own]) => {
      const source = counted.findLast(({ path }) => path === change.name);
      const run = source?.statements.filter(({ counter }) => raised.has(counter)) ?? [];
      const lines = new Set(run.map(({ span }) => this.#linesOf(source!).lineOf(span[0])));
      const shifting = undone.filter((hunk) => hunk.change === change);
      const isBypassed = (line: number): boolean =>
        this.#starting.has(`${line}:${change.name}`) && !lines.has(lineWithout(shifting, line));
      return own.flatMap((hunk) =>
        linesIn(hunk)
          .filter(isBypassed)
          .map((line): [Hunk, number] => [hunk, line]),
      );
    });
  }

  /** By the indexes of statements. */
  partsOf(hunks: Hunk[], bypassed: [Hunk, number][] = []): Map<number, Part> {
    const parts = new Map<number, Part>();
    const add = ({ change }: Hunk, line: number, role: Role): void => {
      for (const { index, file, line: first } of this.#onLine(change.name, line)) {
        if (parts.has(index) && ROLES.indexOf(parts.get(index)!.role) <= ROLES.indexOf(role)) continue;
        const isInner = role !== 'beside' && file.path === change.name && line > first;
        parts.set(index, {
          role,
          place: isInner ? { line, column: file.lines.textOf(line).search(/\S/) + 1 } : undefined,
        });
      }
    };
    for (const hunk of hunks) {
      const own = linesIn(hunk);
      for (const line of own) add(hunk, line, 'inside');
      for (const line of this.#linesAround(hunk)) add(hunk, line, own.length > 0 ? 'beside' : 'gap');
    }
    for (const [hunk, line] of bypassed) add(hunk, line, 'bypassed');
    return parts;
  }
}
