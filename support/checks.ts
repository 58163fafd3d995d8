// Builds checks of data that comes from outside, such as a file or a queue.
import { isRecord } from './is-record.ts';

export type Check = (value: unknown) => boolean;

export const isText: Check = (value) => typeof value === 'string';
export const isWhole: Check = (value) => Number.isSafeInteger(value);
export const isCount: Check = (value) => isWhole(value) && (value as number) >= 0;

export function below(limit: number): Check {
  return (value) => isCount(value) && (value as number) < limit;
}

export function oneOf(...choices: unknown[]): Check {
  return (value) => choices.includes(value);
}

export function maybe(check: Check): Check {
  return (value) => value === undefined || value === null || check(value);
}

export function listOf(check: Check, least = 0): Check {
  return (value) => Array.isArray(value) && value.length >= least && value.every(check);
}

/** It may have other fields too. */
export function shaped(fields: Record<string, Check>): Check {
  const entries = Object.entries(fields);
  return (value) => isRecord(value) && entries.every(([name, check]) => check(value[name]));
}

export function exactly(fields: Record<string, Check>): Check {
  const isShaped = shaped(fields);
  return (value) => isShaped(value) && Object.keys(value as object).every((name) => Object.hasOwn(fields, name));
}
