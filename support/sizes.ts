// Numbers of bytes, as people write them.

/** Nothing unless it is like `200MB` or `1.5GiB`. */
export function parseSize(text: string): number | undefined {
  const [, amount, prefix, binary] = /^(\d*\.?\d+) ?([KMG])(i?)B?$/i.exec(text) ?? [];
  if (amount === undefined) return undefined;
  return Math.round(Number(amount) * (binary ? 1024 : 1000) ** ('KMG'.indexOf(prefix.toUpperCase()) + 1));
}

export function describeSize(bytes: number): string {
  const [unit, name] = bytes >= 1e9 ? [1e9, 'GB'] : bytes >= 1e6 ? [1e6, 'MB'] : [1e3, 'kB'];
  return `${Number((bytes / unit).toPrecision(3))} ${name}`;
}
