/** At most this many, evenly spaced, from the first on. */
export function spread<T>(items: T[], most: number): T[] {
  return items.filter((_, i) => Math.floor((i * most) / items.length) !== Math.floor(((i - 1) * most) / items.length));
}
