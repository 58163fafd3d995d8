// A reader's work, kept in the browser so that neither another view nor a reload loses it.
import { useState } from 'preact/hooks';

/** FNV-1a. It only tells texts apart, and must not wait as the browser's own digests do. */
export function fingerprintOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** The storage may be full, or forbidden to the page. The work then lasts until the page is left. */
const inMemory = new Map<string, unknown>();

type Storage = 'localStorage' | 'sessionStorage';

export function recall<T>(storage: Storage, key: string): T | undefined {
  try {
    if (!inMemory.has(key))
      inMemory.set(key, JSON.parse(window[storage].getItem(`whyslice ${key}`) ?? 'null') ?? undefined);
  } catch {
    // Nothing can have been stored.
  }
  return inMemory.get(key) as T | undefined;
}

export function store(storage: Storage, key: string, value: unknown): void {
  inMemory.set(key, value);
  try {
    window[storage].setItem(`whyslice ${key}`, JSON.stringify(value ?? null));
  } catch {
    // It is in memory.
  }
}

export function useStored<T>(storage: Storage, key: string): [T | undefined, (value: T | undefined) => void] {
  const [, redraw] = useState({});
  return [recall<T>(storage, key), (value) => (store(storage, key, value), redraw({}))];
}
