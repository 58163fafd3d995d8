// The links that a page gives out.
import { createContext } from 'preact';
import type { Shown } from '../context.ts';
import { firstPicksOf } from '../course/steps.ts';
import { textOf } from '../data/picks.ts';
import { versionOf, type Content } from '../live/program.ts';
import { LIVE_DEFAULTS } from '../live/state.ts';
import { FIRST_QUESTION, hashOf, type State } from '../state.ts';
import { pack } from './link-format.ts';

/** What a live page does for the exercise in it. */
export interface Sharing {
  /** To the program that has run. */
  linkTo(state: Partial<State>): Promise<string>;
  canEmbed: boolean;
  onReveal(): void;
}

export const SharingContext = createContext<Sharing | undefined>(undefined);

/** How the reader likes the page to look is no part of a question. */
const PERSONAL = ['theme', 'size', 'wider', 'lesson', 'embed'];

const EMPTY: Partial<State> = { ...FIRST_QUESTION, ...LIVE_DEFAULTS, run: 0, entry: 0, formula: '' };

export const impersonal = (state: State): Partial<State> =>
  Object.fromEntries(Object.entries(state).filter(([key]) => !PERSONAL.includes(key)));

/** A link has no lesson, so it spells out the question that a lesson opens on. */
export function sharedOf({ report, state, live }: Omit<Shown, 'change'>): Partial<State> {
  const isImplied = state.at.length === 0 && report.runs.at(state.run)?.packed.findings.length === 0;
  const first = isImplied ? firstPicksOf(report, live) : undefined;
  return { ...impersonal(state), at: first?.map(textOf) ?? state.at, handIn: '' };
}

/** Without the query, in which `explore` has its token. */
export const addressOf = (hash: string): string => `${location.href.replace(/[?#][^]*/, '')}#${hash}`;

/** To one of the page's own programs, or to one that `state` holds already. */
export function linkOf({ program = '', version = '', ...rest }: Partial<State>): string {
  // The program comes first and its version last, so that a link which is cut anywhere is known to be.
  return addressOf(hashOf({ program, ...rest, version }, EMPTY));
}

export async function linkHolding(content: Content, state: Partial<State>): Promise<string> {
  return linkOf({ ...state, program: await pack(content), version: versionOf(content) });
}

/** Of a link that was pasted, perhaps with the line breaks that mail has put into it. */
export const fragmentOf = (link: string): URLSearchParams =>
  new URLSearchParams(/#(.*)/.exec(link.replace(/\s/g, ''))?.[1]);
