// What kind of site one is, where its tag alone does not say.
import type { PredicateKind, Site } from './format.ts';

/** With no kinds given, any predicate will do. */
export const isPredicate = (site: Site, ...kinds: PredicateKind[]): boolean =>
  site.kind === 'predicate' && (kinds.length === 0 || kinds.includes(site.name));

/** The test of a loop that takes its items from an object. */
export const isIteratingLoop = (site: Site): boolean => isPredicate(site, 'for-of', 'for-in');
export const isLoopTest = (site: Site): boolean => isIteratingLoop(site) || isPredicate(site, 'while', 'for');

export const isDefinition = (site: Site): site is Site & { kind: 'function' | 'class' } =>
  site.kind === 'function' || site.kind === 'class';
export const isDeletion = (site: Site): boolean => site.kind === 'write' && site.name === 'delete';
export const isOptionalParameter = (site: Site): boolean => site.kind === 'parameter' && site.name === 'optional';
export const isJsx = (site: Site): boolean => site.kind === 'element' && site.name !== undefined;
export const isTag = (site: Site): boolean => site.kind === 'element' && site.name === 'tag';
export const startsIteration = (site: Site): boolean => site.kind === 'call' && site.name === 'iterator';

/** Of a function or class. It is empty if that has none. */
export const definedName = (site: Site | undefined): string => (site && isDefinition(site) && site.name) || '';
