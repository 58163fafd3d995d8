// What a live page adds to the state in the URL.

export interface LiveState {
  /** Which program, the outcomes that are forced in it, and the seconds of its search or its ranking if it has one. */
  program: string;
  forces: string[];
  search: number;
  rank: number;
  /** The fingerprint of the files that the URL's places are in. */
  version: string;
}

export const LIVE_DEFAULTS: LiveState = { program: '', forces: [], search: 0, rank: 0, version: '' };

/** A change to one of these is a step that Back undoes. */
export const LIVE_REMEMBERED = ['program', 'forces', 'search', 'rank'];
