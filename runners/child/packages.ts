// Which files of packages this thread has folded.
import { markOf, packageOf, PACKAGES, packageSelector } from '../protocol.ts';
import { inProject, settings } from './client.ts';
import { existsSync } from './real-files.ts';

const mayFold = packageSelector(settings.selection);
let isRunner = false;

/** The instrumenter leaves a mark for each package that traced code names, so that no thread has to ask. */
export function isFolded(path: string): boolean {
  if (settings.mode !== 'trace' || !mayFold(inProject(path))) return false;
  return existsSync(`${settings.directory}/${PACKAGES}/${markOf(packageOf(path)!)}`);
}

/** This thread's own modules are a test runner's, which loads the tests in some other way. */
export function leaveOwnPackagesPlain(): void {
  isRunner = true;
}

export const isFoldedByNode = (path: string): boolean => !isRunner && isFolded(path);
