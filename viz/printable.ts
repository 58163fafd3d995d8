/** The user's text with its control characters made visible, so that it cannot steer a terminal or break a document. */
export function printable(text: string): string {
  // eslint-disable-next-line no-control-regex -- they are what is being replaced
  const unsafe = /[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]/g;
  return text
    .toWellFormed()
    .replaceAll('\t', '  ')
    .replace(unsafe, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
