// Which files of packages this thread has folded.
import { markOf, packageOf, PACKAGES, packageSelector, PLAIN } from '../protocol.ts';
import { inProject, isSelected, settings } from './client.ts';
import { existsSync, writeText } from './real-files.ts';

const mayFold = packageSelector(settings.selection);
let isRunner = false;

const markFor = (name: string): string => `${settings.directory}/${PACKAGES}/${markOf(name)}`;

/** The instrumenter leaves a mark for each package that traced code names, so that no thread has to ask. */
export const wasFolded = (path: string): boolean =>
  settings.mode === 'trace' && mayFold(inProject(path)) && existsSync(markFor(packageOf(path)!));

/** For a file that is about to load. */
export const isFolded = (path: string): boolean => wasFolded(path) && !existsSync(markFor(packageOf(path)!) + PLAIN);

export const isInstrumented = (path: string): boolean => isSelected(path) || isFolded(path);

export function leavePlain(name: string): void {
  if (existsSync(markFor(name))) writeText(markFor(name) + PLAIN, '');
}

/** This thread's own modules are a test runner's, which loads the tests in some other way. */
export function leaveOwnPackagesPlain(): void {
  isRunner = true;
}

export const isFoldedByNode = (path: string): boolean => !isRunner && isFolded(path);
