// Coverage and outcomes that another tool has made, in one form.
import { getOrInsert } from '../../support/maps.ts';
import type { Place } from '../../support/problem.ts';
import type { Verdict } from '../../trace/test-notes.ts';

/** A line or a statement. */
export interface Element {
  /** As the tool wrote it. */
  file: string;
  line: number;
  column?: number;
  endLine?: number;
  function?: { name: string; line: number; column: number };
}

export interface TestResult {
  name: string;
  /** The names of what it is a part of, the innermost first. Coverage may have been taken for one of those as a whole. */
  groups: string[];
  verdict: Verdict;
  message?: string;
  stack?: string;
  place: Place;
}

export interface CoveredTest {
  name: string;
  /** Indexes of elements, perhaps more than once. */
  covered: number[];
  /** Where it is first named. Worked out only for a message. */
  placeOf(): Place;
  /** Only if the format has it. */
  outcome?: TestResult;
}

export class Coverage {
  readonly elements: Element[] = [];
  readonly tests = new Map<string, CoveredTest>();
  readonly #indexes = new Map<string, number>();

  /** Gives its index. */
  element(element: Element): number {
    const key = `${element.line}:${element.column}:${element.file}`;
    return getOrInsert(this.#indexes, key, () => this.elements.push(element) - 1);
  }

  test(name: string, placeOf: () => Place): CoveredTest {
    return this.tests.get(name) ?? this.tests.set(name, { name, covered: [], placeOf }).get(name)!;
  }
}

export const isLineNumber = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) > 0;
