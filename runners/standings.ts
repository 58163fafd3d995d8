// Decides from the program's files which environment variables it names, and which values are no secret.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { Environment, type Judge, type Standing } from '../analysis/environment.ts';
import { escapeRegExp } from '../support/patterns.ts';
import { fromInstrument, parser } from './server/rewriter.ts';

interface File {
  path: string;
  text: string;
}

/** Their values reach a program in other ways too: from `package.json`, `Intl` or `node:os`. */
const COMMONPLACE = /^(npm_(package|lifecycle)_.*|NODE_ENV|TZ|LANG|LC_.*|USER|USERNAME|LOGNAME|HOSTNAME)$/;

/** The names of properties and the strings in a file. A comment or a variable of the same name does not count. */
function namesIn({ path: name, text }: File): Set<unknown> {
  const { walk } = fromInstrument<typeof import('../instrument/ast.ts')>('ast');
  const names = new Set<unknown>();
  try {
    walk(parser().parse(name, text).program, (node) => {
      const key = node.type === 'MemberExpression' ? node.property : node.type === 'Property' ? node.key : undefined;
      if (key?.type === 'Identifier' && !(node as { computed: boolean }).computed) names.add(key.name);
      if (node.type === 'Literal') names.add(node.value);
      if (node.type === 'TemplateElement') names.add(node.value.cooked);
    });
  } catch {
    // A file that cannot be parsed again names nothing, which errs on the safe side.
  }
  return names;
}

/** A key in base64 may start with a slash too, so the first folder must exist. */
function isPath(value: string): boolean {
  const { root } = path.parse(value);
  return root !== '' && existsSync(root + value.slice(root.length).split(/[\\/:;]/, 1)[0]);
}

/** `files` gives the files that are instrumented so far. Later calls give the same ones first. */
export function judgeBy(files: () => File[]): Judge {
  const parsed = new Map<File, Set<unknown>>();
  /** For each variable, its standing by the first so many files. */
  const known = new Map<string, { standing: Standing; files: number }>();

  function judge({ name, value }: { name: string; value: string }, all: File[]): Standing {
    const key = `${name}=${value}`;
    const isOrdinary = (): boolean => COMMONPLACE.test(name) || isPath(value) || process.cwd().includes(value);
    let { standing, files: count } = known.get(key) ?? { standing: isOrdinary() ? 'ordinary' : 'secret', files: 0 };
    const mention = new RegExp(`(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`);
    for (; count < all.length && standing !== 'named'; count++) {
      const file = all[count];
      const isMentioned = file.text.includes(name) && mention.test(file.text);
      if (isMentioned && !parsed.has(file)) parsed.set(file, namesIn(file));
      if (isMentioned && parsed.get(file)!.has(name)) standing = 'named';
      // A trace holds the text of its files anyway.
      else if (standing === 'secret' && file.text.includes(value)) standing = 'ordinary';
    }
    known.set(key, { standing, files: count });
    return standing;
  }

  return (variables) => {
    const all = files();
    const standings = variables.map((variable) => judge(variable, all));
    // One value may have two names, of which the program uses one.
    const shown = new Set(variables.filter((_, i) => standings[i] === 'named').map(({ value }) => value));
    return standings.map((standing, i) =>
      standing === 'secret' && shown.has(variables[i].value) ? 'ordinary' : standing,
    );
  };
}

/** What a program has printed, fit for an answer. `files` are those that it has loaded. */
export function withoutSecrets(output: string, files: File[]): string {
  const environment = new Environment(
    process,
    judgeBy(() => files),
  );
  environment.refresh();
  return environment.redact(output, Infinity, false) ?? output;
}
