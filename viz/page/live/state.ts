// What a live page, a link or a hand-in adds to the state in the URL.

export interface LiveState {
  /** The name of one of the page's programs, or a whole program as sharing/link-format.ts packs it. */
  program: string;
  /** The outcomes that are forced in it, and the seconds of its search or its ranking if it has one. */
  forces: string[];
  search: number;
  rank: number;
  /** With 1, the answer is hidden until the reader has guessed. */
  exercise: number;
  /** A student's marks, as sharing/hand-in.ts has them. */
  handIn: string;
  /** With 1, the page is compact, for a frame. */
  embed: number;
  /** The fingerprint of the files that the URL's places are in. */
  version: string;
}

export const LIVE_DEFAULTS: LiveState = {
  ...{ program: '', forces: [], search: 0, rank: 0 },
  ...{ exercise: 0, handIn: '', embed: 0, version: '' },
};

/** A change to one of these is a step that Back undoes. */
export const LIVE_REMEMBERED = ['program', 'forces', 'search', 'rank', 'handIn'];
