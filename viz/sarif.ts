// Suspects as SARIF 2.1.0, for code scanning and editors.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Suspect } from '../ranking/result.ts';
import { version } from '../runners/version.ts';
import type { FrameSuspect } from '../stacktrace/suspects.ts';

export interface Annotation {
  file: string;
  line: number;
  column?: number;
  score: number;
  text: string;
}

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const ROOT = 'SRCROOT';
const RULE = {
  id: 'suspect',
  name: 'SuspectCode',
  shortDescription: { text: 'Code that may be behind a failure' },
  defaultConfiguration: { level: 'warning' },
};

export function annotationOf(suspect: Suspect | FrameSuspect): Annotation {
  if ('depth' in suspect)
    return { ...suspect, text: `Frame ${suspect.depth} of yours in the stack of ${suspect.error || 'an error'}.` };
  const tie = suspect.tied > 1 ? `, one of ${suspect.tied} tied` : '';
  return { ...suspect, text: `Suspect ${suspect.rank}${tie}: ${suspect.reasons.join('; ')}.` };
}

/** In a message, brackets would make a link and braces a placeholder. */
const escape = (text: string): string => text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&');

/** Scores are from 0 to 1. */
export function renderSarif(cwd: string, annotations: Annotation[]): string {
  const results = annotations.map(({ file, line, column, score, text }) => ({
    ruleId: RULE.id,
    ruleIndex: 0,
    level: score === annotations[0].score ? 'warning' : 'note',
    rank: Math.round(1000 * score) / 10,
    message: { text: escape(text) },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: file.toWellFormed().split('/').map(encodeURIComponent).join('/'), uriBaseId: ROOT },
          region: { startLine: line, startColumn: column || undefined },
        },
      },
    ],
  }));
  const run = {
    tool: { driver: { name: 'whyslice', version, rules: [RULE] } },
    originalUriBaseIds: { [ROOT]: { uri: pathToFileURL(path.join(cwd, '/')).href } },
    columnKind: 'utf16CodeUnits',
    results,
  };
  return `${JSON.stringify({ $schema: SCHEMA, version: '2.1.0', runs: [run] }, null, 2)}\n`;
}
