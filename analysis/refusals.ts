// The TypeErrors that V8 words from the source, which the runtime must throw in its place.
import { toText } from './intrinsics.ts';
import { DESCRIBED, NULLISH, NULLISH_FORM } from './trace/format.ts';

/** How V8 names a value in an error message. */
export function describeValue(value: unknown): string {
  if (value === undefined) return 'undefined';
  if (value === null) return 'object null';
  if (typeof value === 'string') return `string "${value}"`;
  return typeof value === 'number' || typeof value === 'boolean' ? `${typeof value} ${toText(value)}` : typeof value;
}

/** The message that a site's `quote` holds for a value that it cannot take apart. */
export function refusalOf(quote: string, source: unknown): string {
  const forms = quote.split(NULLISH_FORM);
  const isNullish = source === undefined || source === null;
  const form = isNullish ? forms[forms.length - 1].replace(NULLISH, toText(source)) : forms[0];
  return form.replace(DESCRIBED, () => describeValue(source));
}
