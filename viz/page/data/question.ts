// What the page is asking of a run, and the slices that answer it.
import type { Finding } from '../../../slicer/criteria/criterion.ts';
import type { Combination, SliceKind, SliceLine } from '../../../slicer/result.ts';
import { Slicing } from '../../../slicer/slicing.ts';
import { WhysliceError } from '../../../support/problem.ts';
import { OWN, type State } from '../state.ts';
import { findingOf, firstPickOf, parsePick, type Pick } from './picks.ts';
import type { Run } from './run.ts';

type Asked = { [Key in 'at' | 'only' | 'direction']: State[Key] };

export const placeOf = ({ file, line }: SliceLine): string => `${line}:${file}`;

export class PageQuestion {
  readonly run: Run;
  /** Empty if the question is the report's own. */
  readonly picks: Pick[];
  /** Whether the report's own question is asked, alone or beside the picks. */
  readonly hasOwn: boolean;
  /** Why a pick has no answer. */
  problem: string | undefined;
  readonly #asked: Asked;
  readonly #slicings = new Map<string, Slicing>();

  /** `first` is what to ask of a run that came with no question. */
  constructor(run: Run, asked: Asked, first?: Pick[]) {
    this.run = run;
    this.#asked = asked;
    const clicked = asked.at.flatMap((text) => parsePick(text) ?? []);
    this.picks = clicked.length > 0 || run.findings.length > 0 ? clicked : (first ?? [firstPickOf(run) ?? []].flat());
    this.hasOwn = run.findings.length > 0 && (this.picks.length === 0 || asked.at.includes(OWN));
  }

  get #own(): Finding[] {
    const [{ only }, { findings }] = [this.#asked, this.run];
    return !this.hasOwn ? [] : only > 0 && only <= findings.length ? [findings[only - 1]] : findings;
  }

  findings(kind: SliceKind): Finding[] {
    const { direction } = this.#asked;
    const picked = this.picks.flatMap((pick) => {
      try {
        // What made the value's line run is no source of its effects.
        return { ...findingOf(this.run, pick, direction === 'forward' ? 'data' : kind), direction };
      } catch (error) {
        if (!(error instanceof WhysliceError)) throw error;
        this.problem = `${error.message}.`;
        return [];
      }
    });
    return [...this.#own, ...picked];
  }

  slicing(kind: SliceKind, combine: Combination): Slicing {
    const isSingle = this.picks.length + this.#own.length < 2;
    const how = isSingle ? 'union' : combine;
    const key = `${kind} ${how}`;
    if (!this.#slicings.has(key))
      this.#slicings.set(key, new Slicing(this.run.recording, this.findings(kind), kind, how));
    return this.#slicings.get(key)!;
  }
}
