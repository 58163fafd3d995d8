// The pieces that summaries are written with. A text loses its secrets before it is cut or escaped.
import { indexOf, lastIndexOf, lowerCase, sliceText, toJson } from '../intrinsics.ts';
import { environment, redacted } from './redaction.ts';

/** About as many characters as the value log keeps of a text. */
export const SUMMARY_WIDTH = 240;
const HIDDEN = '[redacted]';
const SECRET_HEADERS = ' authorization proxy-authorization cookie set-cookie x-api-key ';
/** Looking into a string flattens it, which is slow for a huge one. */
const LONGEST_INSPECTED = 1 << 15;

export function cut(text: string, most: number): string {
  return text.length > LONGEST_INSPECTED ? '…' : `${redacted(text, most)}${text.length > most ? '…' : ''}`;
}

export const quoted = (text: string, most = 80): string => toJson(cut(text, most));

export function quotedAddress(href: string): string {
  const start = indexOf(href, '//') + 2;
  const path = indexOf(href, '/', start);
  const at = lastIndexOf(href, '@', path < 0 ? href.length : path);
  const colon = indexOf(href, ':', start);
  const hasPassword = start > 1 && colon >= 0 && colon < at;
  return quoted(hasPassword ? `${sliceText(href, 0, colon + 1)}${HIDDEN}${sliceText(href, at)}` : href, 200);
}

/** The parts between a pair of brackets, as many as there is room for. */
export class Parts {
  #text = '';
  #isCut = false;
  readonly #room: number;

  constructor(room = SUMMARY_WIDTH) {
    this.#room = room;
  }

  get left(): number {
    return this.#room - this.#text.length;
  }

  /** To be asked when there is one more part. If not, the list ends in `…`. */
  hasRoom(): boolean {
    this.#isCut ||= this.left <= 0;
    return this.left > 0;
  }

  add(part: string): this {
    this.#text += this.#text === '' ? part : `, ${part}`;
    return this;
  }

  /** Whether an entry must be left out, as an environment variable that the program does not name. */
  withholds(key: unknown, value: unknown): boolean {
    const isWithheld = typeof value === 'string' && environment().withholds(key, value);
    this.#isCut ||= isWithheld;
    return isWithheld;
  }

  addPair(key: unknown, value: unknown): void {
    if (typeof key !== 'string' || this.withholds(key, value)) return;
    const isSecret = indexOf(SECRET_HEADERS, ` ${lowerCase(key)} `) >= 0;
    const text = typeof value === 'string' ? quoted(value) : typeof value === 'number' ? `${value}` : '…';
    this.add(`${quoted(key)}: ${isSecret ? HIDDEN : text}`);
  }

  close(isList = false): string {
    const text = this.#isCut ? this.add('…').#text : this.#text;
    return isList ? `[${text}]` : text === '' ? '{}' : `{ ${text} }`;
  }
}
