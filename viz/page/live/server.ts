// The live page's end of cli/explore/server.ts.
import { fromJson } from '../../../slicer/portable/format.ts';
import type { Program, Reply, RunRequest } from '../../html/report.ts';

export async function send(order: RunRequest): Promise<Reply> {
  const headers = { authorization: `Bearer ${new URLSearchParams(location.search).get('token')}` };
  try {
    // Under the page's own policy, the browser would hide its origin.
    const response = await fetch('/run', {
      method: 'POST',
      headers,
      body: JSON.stringify(order),
      referrerPolicy: 'origin',
    });
    return fromJson<Reply>(await response.text());
  } catch {
    const help = 'Copy your program if you need it, and start `whyslice explore` again.';
    return { problem: { code: 'no-server', message: 'The server does not answer', help } };
  }
}

/** Edits are in no file, so the tab keeps them across a reload. They lapse when the user's own file changes. */
const keyOf = ({ name, text }: Program): string => JSON.stringify([name, text]);

export function draftOf(program: Program): Program {
  return (JSON.parse(sessionStorage.getItem(keyOf(program)) ?? 'null') as Program | null) ?? program;
}

export function keepDraft(program: Program, draft: Program): void {
  try {
    sessionStorage.setItem(keyOf(program), JSON.stringify(draft));
  } catch {
    // The storage is full, and the editor still has the text.
  }
}
