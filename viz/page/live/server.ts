// The live page's end of cli/explore/server.ts.
import { fromJson } from '../../../slicer/portable/format.ts';
import type { Reply, RunRequest } from '../../html/report.ts';

/** With `signal` aborted, the server ends the run. */
export async function send(order: RunRequest, signal: AbortSignal): Promise<Reply> {
  const headers = { authorization: `Bearer ${new URLSearchParams(location.search).get('token')}` };
  try {
    // Under the page's own policy, the browser would hide its origin.
    const response = await fetch('/run', {
      method: 'POST',
      headers,
      body: JSON.stringify(order),
      referrerPolicy: 'origin',
      signal,
    });
    return fromJson<Reply>(await response.text());
  } catch {
    if (signal.aborted) return { problem: { code: 'interrupted', message: 'You have stopped the run' } };
    const help = 'Copy your program if you need it, and start `whyslice explore` again.';
    return { problem: { code: 'no-server', message: 'The server does not answer', help } };
  }
}
