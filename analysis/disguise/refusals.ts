// The TypeErrors that V8 words from the source, which the runtime must throw in its place.
import { DESCRIBED, NULLISH, NULLISH_FORM } from '../../trace/format.ts';
import { indexOf, sliceText, split, toText } from '../intrinsics.ts';

/** How V8 names a value in an error message. */
export function describeValue(value: unknown): string {
  if (value === undefined) return 'undefined';
  if (value === null) return 'object null';
  if (typeof value === 'string') return `string "${value}"`;
  return typeof value === 'number' || typeof value === 'boolean' ? `${typeof value} ${toText(value)}` : typeof value;
}

function filledIn(form: string, mark: string, text: string): string {
  const at = indexOf(form, mark);
  return at < 0 ? form : sliceText(form, 0, at) + text + sliceText(form, at + mark.length);
}

/** The message that a site's `quote` holds for a value that it cannot take apart. */
export function refusalOf(quote: string, source: unknown): string {
  const forms = split(quote, NULLISH_FORM);
  const isNullish = source === undefined || source === null;
  const form = isNullish ? filledIn(forms[forms.length - 1], NULLISH, toText(source)) : forms[0];
  return filledIn(form, DESCRIBED, describeValue(source));
}
