// A reader's work, kept in the browser so that neither another view nor a reload loses it.
import { useEffect, useState } from 'preact/hooks';

/** FNV-1a. It only tells texts apart, and must not wait as the browser's own digests do. */
export function fingerprintOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(36);
}

export type Storage = 'localStorage' | 'sessionStorage';

/** The storage may be full, or forbidden to the page. The work then lasts until the page is left. */
const unsaved = { localStorage: new Map<string, unknown>(), sessionStorage: new Map<string, unknown>() };

export const isUnsaved = (storage: Storage, key: string): boolean => unsaved[storage].has(key);

/** It reads the storage each time, as another tab may have written to it. */
export function recall<T>(storage: Storage, key: string): T | undefined {
  if (isUnsaved(storage, key)) return unsaved[storage].get(key) as T | undefined;
  try {
    return JSON.parse(window[storage].getItem(`whyslice ${key}`) ?? 'null') ?? undefined;
  } catch {
    return undefined;
  }
}

export function store(storage: Storage, key: string, value: unknown): void {
  try {
    window[storage].setItem(`whyslice ${key}`, JSON.stringify(value ?? null));
    unsaved[storage].delete(key);
  } catch {
    unsaved[storage].set(key, value);
  }
}

export function useStored<T>(storage: Storage, key: string): [T | undefined, (value: T | undefined) => void] {
  const [, redraw] = useState({});
  useEffect(() => {
    const follow = (event: StorageEvent): void => void (event.key === `whyslice ${key}` && redraw({}));
    addEventListener('storage', follow);
    return () => removeEventListener('storage', follow);
  }, [key]);
  return [recall<T>(storage, key), (value) => (store(storage, key, value), redraw({}))];
}
