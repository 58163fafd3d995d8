// Keeps the arguments of a call within the folder that the server was started in.
import { existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { isNode } from '../runners/reach.ts';
import type { Criterion } from '../slicer/criteria/criterion.ts';
import { realIfThere } from '../support/paths.ts';
import { refuse } from '../support/problem.ts';

interface Paths {
  cwd?: string;
  program?: string;
  trace?: string;
  command?: string[];
  include?: string[];
  at?: string | Criterion;
  whyNot?: string;
  predicate?: string;
  force?: string | string[];
}

/** Package managers keep a project's packages outside it, and link to them. */
const PACKAGE = /(?:^|[\\/])node_modules[\\/](?!.*\.\.)/;

const isInstalled = (executable: string): boolean =>
  isNode(executable) || process.env.PATH!.split(path.delimiter).includes(path.dirname(executable));

/** The words of a command that may name a file, such as the end of `--config=../a.js`. */
function operandsOf([executable, ...rest]: string[], cwd: string): string[] {
  const words = [
    ...(isInstalled(executable) ? [] : [executable]),
    ...rest.map((word) => word.replace(/^-[\w-]+=/, '')),
  ];
  // A pattern such as `/` or `..` would be taken for a folder, but can be written in another way.
  return words.filter((word) => !PACKAGE.test(word) && !word.includes('\0') && existsSync(path.resolve(cwd, word)));
}

export class Folder {
  readonly root: string;

  constructor(root: string) {
    this.root = realpathSync.native(root);
  }

  #demandInside(argument: string, from: string, given: string): string {
    const real = realIfThere(path.resolve(from, given));
    const [first] = path.relative(this.root, real).split(path.sep);
    if (first !== '..' && path.parse(real).root === path.parse(this.root).root) return real;
    refuse(
      'outside-folder',
      `\`${argument}\` names ${given}, which is outside ${this.root}`,
      'Send a path inside that folder. For another project, start another server there.',
    );
  }

  /** Gives the arguments with a real `cwd`, if they have one. `usual` is where their paths start if they have none. */
  check<Arguments extends Paths>(given: Arguments, usual: string): Arguments {
    const { program, trace, command = [], include = [], at, whyNot, predicate, force = [] } = given;
    const cwd = given.cwd === undefined ? usual : this.#demandInside('cwd', this.root, given.cwd);
    if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
      refuse('missing-file', `There is no folder ${given.cwd ?? cwd}`, `Send a \`cwd\` that starts from ${this.root}.`);
    const fileOf = (place: string | undefined): string | undefined => place?.replace(/:\d[^]*/, '');
    const named = {
      program,
      trace,
      command: command.length > 0 ? operandsOf(command, cwd) : [],
      include: include.filter((glob) => !PACKAGE.test(glob)).map((glob) => picomatch.scan(glob).base),
      at: typeof at === 'string' ? fileOf(at) : at?.file,
      whyNot: fileOf(whyNot),
      predicate: fileOf(predicate),
      force: [force].flat().map(fileOf),
    };
    for (const [argument, paths] of Object.entries(named))
      for (const each of [paths].flat())
        if (each !== undefined && (argument === 'program' || !PACKAGE.test(each)))
          this.#demandInside(argument, cwd, each);
    return given.cwd === undefined ? given : { ...given, cwd };
  }
}
