// No file may lead back to itself through imports, not even through those of types.
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { onImports, targetOf } from './imports.js';

/** A syntax tree nests, so the visitors of one of these folders call each other. */
const VISITORS = ['instrument/trace', 'instrument/hooks'];

const known = new Map();

/** An editor keeps ESLint running, so a file is read again once it has changed. */
function importsOf(root, file) {
  const whole = path.join(root, file);
  const time = fs.statSync(whole, { throwIfNoEntry: false })?.mtimeMs;
  if (time === undefined) return [];
  if (known.get(whole)?.time !== time) {
    const specifiers = ts.preProcessFile(fs.readFileSync(whole, 'utf8'), true, true).importedFiles;
    const local = specifiers.filter(({ fileName }) => fileName.startsWith('.'));
    known.set(whole, { time, targets: local.map(({ fileName }) => targetOf(file, fileName)) });
  }
  return known.get(whole).targets;
}

export default {
  meta: { type: 'problem', schema: [], messages: { cycle: 'These files import each other: {{files}}.' } },
  create(context) {
    /** No way back starts at one of these. */
    let deadEnds = new Set();

    function wayBack(from, home) {
      if (from === home) return [home];
      if (deadEnds.has(from)) return undefined;
      deadEnds.add(from);
      for (const next of importsOf(context.cwd, from)) {
        const rest = wayBack(next, home);
        if (rest) return [from, ...rest];
      }
      return undefined;
    }

    return onImports(context, ({ node, file, target, isLocal }) => {
      const folder = path.posix.dirname(file);
      // A cycle that leaves the visitors' folder is reported at the import that leaves it.
      if (!isLocal || (VISITORS.includes(folder) && path.posix.dirname(target) === folder)) return;
      const way = wayBack(target, file);
      if (way === undefined) return;
      deadEnds = new Set();
      context.report({ node, messageId: 'cycle', data: { files: [file, ...way].join(' -> ') } });
    });
  },
};
