import { createHash } from 'node:crypto';

/** Short enough for a key, and long enough that no two differing values share one by chance. */
export const digestOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 24);
