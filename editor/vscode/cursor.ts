// What the user points at in an editor.
import path from 'node:path';
import * as vscode from 'vscode';
import { nameFrom } from '../../support/source-files.ts';
import type { Line } from '../messages.ts';
import type { Host } from './host.ts';

export interface Pointed {
  uri: vscode.Uri;
  range: vscode.Range;
}

const WORD = /#?[\p{ID_Continue}$]+/u;
/** The objects before a property, as in `order.items[0]?.`. */
const OWNERS = /(?:#?[\p{ID_Continue}$]+(?:\[[^[\]]*\])*!?\??\.)+$/u;
const KEYWORD = /^(?:const|let|var|return|if|else|for|while|throw|await|yield|new|export|case|switch|\d.*)$/;

export function cursor(): Pointed & { document: vscode.TextDocument } {
  const editor = vscode.window.activeTextEditor;
  if (editor === undefined) throw new Error('Put the cursor on a line first.');
  return { uri: editor.document.uri, range: editor.selection, document: editor.document };
}

export const lineIn = (host: Host, { uri, range }: Pointed): Line => ({
  file: nameFrom(host.folder.fsPath, path.normalize(uri.fsPath)),
  line: range.start.line + 1,
});

/** The selection, or else the name under the cursor with the objects before it. Nothing stands for the whole line. */
export function expressionAt({ document, range }: ReturnType<typeof cursor>): string | undefined {
  if (!range.isEmpty) return document.getText(range).trim().replace(/;$/, '');
  const word = document.getWordRangeAtPosition(range.start, WORD);
  if (word === undefined || KEYWORD.test(document.getText(word))) return undefined;
  const { text } = document.lineAt(word.start.line);
  const before = text.slice(0, word.start.character);
  const start = OWNERS.exec(before)?.index ?? before.length;
  // After `f().` the name alone would be taken for a variable.
  if (/(?<!\.\.)\.$/.test(before.slice(0, start))) return undefined;
  // The value of a function's name is seldom what is meant, but rather that of its call.
  const call = /^\((?:[^()]|\([^()]*\))*\)/.exec(text.slice(word.end.character))?.[0] ?? '';
  return text.slice(start, word.end.character) + call;
}
