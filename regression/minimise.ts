// Delta debugging (Zeller and Hildebrandt 2002). The items are cut into parts. If one part is enough, or one can be left
// out, the search goes on with what remains; otherwise the parts are halved. It ends when no single item can be left out.

function partsOf<T>(items: T[], count: number): T[][] {
  const edge = (part: number): number => Math.floor((part * items.length) / count);
  return Array.from({ length: count }, (_, part) => items.slice(edge(part), edge(part + 1)));
}

/** `isEnough` must hold for all the items. The likeliest should come first, as they are tried first and left out last. */
export async function minimise<T>(given: T[], isEnough: (items: T[]) => Promise<boolean>): Promise<T[]> {
  async function firstEnough(lists: Iterable<T[]>): Promise<T[] | undefined> {
    for (const list of lists) if (await isEnough(list)) return list;
    return undefined;
  }
  function* restsOf(parts: T[][]): Generator<T[]> {
    for (let i = parts.length - 1; i >= 0; i--) yield parts.toSpliced(i, 1).flat() as T[];
  }
  let [items, count] = [given, 2];
  while (items.length > 1) {
    const parts = partsOf(items, count);
    const part = await firstEnough(parts);
    const rest = part === undefined && count > 2 ? await firstEnough(restsOf(parts)) : undefined;
    if (part !== undefined) [items, count] = [part, 2];
    else if (rest !== undefined) [items, count] = [rest, count - 1];
    else if (count === items.length) break;
    else count = Math.min(2 * count, items.length);
  }
  return items;
}
