// What whyslice reads from the configurations of Jest's projects.
import { basename, dirname } from 'node:path';

export interface ProjectConfig {
  /** It is made from the project's path, so it differs in a copy. */
  id?: string;
  /** The id, in Jest 27. */
  name?: string;
  displayName?: { name: string };
  testEnvironment: string;
  testRunner: string;
  rootDir: string;
  cacheDirectory: string;
}

export interface Configs {
  globalConfig: object;
  configs: ProjectConfig[];
}

/** Tells workers, which see one project at a time, what each of several is called. */
const LABELS_VARIABLE = 'WHYSLICE_PROJECTS';
/** The options whose files Jest runs around the tests. */
const SUPPORT = [
  ...['testEnvironment', 'setupFiles', 'setupFilesAfterEnv', 'globalSetup', 'globalTeardown', 'testSequencer'],
  ...[
    'transform',
    'resolver',
    'runner',
    'reporters',
    'testResultsProcessor',
    'snapshotSerializers',
    'snapshotResolver',
  ],
];

const idOf = ({ id, name }: ProjectConfig): string => id ?? name!;

const nameOf = ({ displayName, testEnvironment }: ProjectConfig): string =>
  displayName?.name ?? basename(dirname(dirname(testEnvironment))).replace('jest-environment-', '');

export function labelProjects({ configs }: Configs): void {
  if (configs.length < 2) return;
  const names = configs.map(nameOf);
  const labels = names.map((name, i) => (names.indexOf(name) === names.lastIndexOf(name) ? name : `project ${i + 1}`));
  process.env[LABELS_VARIABLE] = JSON.stringify(
    Object.fromEntries(configs.map((config, i) => [idOf(config), labels[i]])),
  );
}

export const hasProjects = (): boolean => process.env[LABELS_VARIABLE] !== undefined;

export function labelOf(config: ProjectConfig): string {
  const labels = JSON.parse(process.env[LABELS_VARIABLE] ?? '{}') as Record<string, string | undefined>;
  return labels[idOf(config)] ?? nameOf(config);
}

/** Among them are patterns and the names of packages, which match no file. */
export const supportOf = ({ globalConfig, configs }: Configs): string[] =>
  [globalConfig, ...configs]
    .flatMap((config) => SUPPORT.map((option) => (config as Record<string, unknown>)[option]))
    .flat(2)
    .filter((value) => typeof value === 'string');
