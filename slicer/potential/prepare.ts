import type { Census } from '../census.ts';
import { Potential } from './potential.ts';

/** Call it before any relevant slice. It loads the parser, which others do not need in this thread. */
export async function prepareRelevant(census: Census): Promise<void> {
  const { ParsedFacts } = await import('./parsed-facts.ts');
  census.potential ??= new Potential(census.trace, new ParsedFacts(census.trace));
}
