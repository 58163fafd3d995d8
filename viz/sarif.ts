// Suspects as SARIF 2.1.0, for code scanning and editors.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Suspect } from '../ranking/result.ts';
import type { FrameSuspect } from '../stacktrace/suspects.ts';
import type { AnyProblem } from '../support/problem.ts';
import { version } from '../support/version.ts';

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
  fullDescription: {
    text: 'whyslice ranks code by the evidence that it makes a test fail or a program crash. This line is among the first.',
  },
  help: {
    text:
      'A suspect is a lead, and no proof of a fault. Start with the warnings, which have the best score; each message ' +
      'gives its evidence. To see more, run the same whyslice command on your machine, without asking for SARIF.',
  },
  defaultConfiguration: { level: 'warning' },
};

export function annotationOf(suspect: Suspect | FrameSuspect): Annotation {
  if ('depth' in suspect)
    return { ...suspect, text: `Frame ${suspect.depth} of yours in the stack of ${suspect.error || 'an error'}.` };
  const tie = suspect.tied > 1 ? `, one of ${suspect.tied} tied` : '';
  const { line, column } = (suspect.statement ? undefined : suspect.cited) ?? suspect;
  return { ...suspect, line, column, text: `Suspect ${suspect.rank}${tie}: ${suspect.reasons.join('; ')}.` };
}

/** In a message, brackets would make a link and braces a placeholder. */
const escape = (text: string): string => text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&');

/** Only a file under the working directory is named from there. Any other has its whole URI, as another machine's has. */
function artifactOf(cwd: string, file: string): { uri: string; uriBaseId?: string } {
  if (file.startsWith('../')) return { uri: pathToFileURL(path.resolve(cwd, file)).href };
  const [, drive, rest] = /^([a-z]:(?=\/))?([^]*)$/i.exec(file.toWellFormed())!;
  const encoded = rest.split('/').map(encodeURIComponent).join('/');
  if (drive !== undefined) return { uri: `file:///${drive}${encoded}` };
  return rest.startsWith('/') ? { uri: new URL(`file://${encoded}`).href } : { uri: encoded, uriBaseId: ROOT };
}

/** Scores are from 0 to 1. `doubts` are the warnings of the trust check. */
export function renderSarif(cwd: string, annotations: Annotation[], doubts: AnyProblem[] = []): string {
  const results = annotations.map(({ file, line, column, score, text }) => ({
    ruleId: RULE.id,
    ruleIndex: 0,
    level: score === annotations[0].score ? 'warning' : 'note',
    rank: Math.round(1000 * score) / 10,
    message: { text: escape(text) },
    locations: [
      {
        physicalLocation: {
          artifactLocation: artifactOf(cwd, file),
          region: { startLine: line, startColumn: column || undefined },
        },
      },
    ],
  }));
  const toolExecutionNotifications = doubts.map(({ message }) => ({
    level: 'warning',
    message: { text: escape(`${message}.`) },
  }));
  const run = {
    tool: { driver: { name: 'whyslice', version, rules: [RULE] } },
    invocations: doubts.length > 0 ? [{ executionSuccessful: true, toolExecutionNotifications }] : undefined,
    originalUriBaseIds: { [ROOT]: { uri: pathToFileURL(path.join(cwd, '/')).href } },
    columnKind: 'utf16CodeUnits',
    results,
  };
  return `${JSON.stringify({ $schema: SCHEMA, version: '2.1.0', runs: [run] }, null, 2)}\n`;
}
