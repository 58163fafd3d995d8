// Cases carry their own model-labelled answers: `//+` in the slice, `//-` not, `//? EXPR` the criterion,
// and `//! 2,4` the critical instances of a line's predicate.
import fs from 'node:fs';
import path from 'node:path';
import { placesOf, project } from './project.js';

const MARKER = /\s*\/\/([+?!-])(?: (.*))?$/;
const USES_NODE =
  /\b(?:require|process|global|Buffer|set(?:Timeout|Interval|Immediate)|queueMicrotask|structuredClone|AbortController|MessageChannel|URL)\b/;

export function casesIn(kind) {
  const root = path.resolve(import.meta.dirname, '../cases', kind);
  return fs
    .readdirSync(root)
    .filter((name) => !name.endsWith('.out'))
    .map((name) => {
      const isFolder = fs.statSync(path.join(root, name)).isDirectory();
      const folder = isFolder ? path.join(root, name) : root;
      const names = isFolder ? fs.readdirSync(folder) : [name];
      const files = Object.fromEntries(names.map((each) => [each, fs.readFileSync(path.join(folder, each), 'utf8')]));
      const entry = isFolder ? names.find((each) => /^main\.[cm]?[jt]s$/.test(each)) : name;
      const [, kind = 'full'] = /^\/\/ kind: (\w+)/.exec(files[entry]) ?? [];
      const question = kind === 'forward' ? { direction: kind } : { kind };
      const fitsInRealm = !isFolder && name.endsWith('.cjs') && !USES_NODE.test(files[entry]);
      return { name, folder, entry, files, question, fitsInRealm, stage: () => project(files) };
    });
}

/** A blank line starts a new `scene`. */
export function marksOf(files) {
  return Object.entries(files).flatMap(([file, text]) => {
    let scene = 0;
    return text.split('\n').flatMap((line, index) => {
      if (line === '') scene++;
      const [, sign, expression] = MARKER.exec(line) ?? [];
      return sign ? { place: `${file}:${index + 1}`, sign, expression, scene } : [];
    });
  });
}

export function mismatches(marks, slice) {
  const places = placesOf(slice);
  const wrong = (sign, present) =>
    marks.filter((mark) => mark.sign === sign && places.includes(mark.place) === present).map((mark) => mark.place);
  return { missing: wrong('+', false), extra: wrong('-', true) };
}

export const NO_MISMATCH = { missing: [], extra: [] };
