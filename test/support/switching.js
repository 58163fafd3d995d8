import { switchPredicates } from '../../dist/index.js';
import { project } from './project.js';

/** Searches a program whose only file has these lines. */
export const switchLines = (lines, options = {}, name = 'main.cjs') =>
  switchPredicates({ cwd: project({ [name]: lines }), program: name, output: 'ignore', ...options });

export const instancesIn = ({ critical }) => critical.map(({ file, line, instance }) => `${file}:${line}#${instance}`);
export const codesOf = ({ warnings }) => warnings.map(({ code }) => code);
