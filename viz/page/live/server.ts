// The live page's end of cli/explore/server.ts.
import { fromJson } from '../../../slicer/portable/format.ts';
import type { Problem } from '../../../support/problem.ts';
import { STOPPED, type BackEnd } from './back-end.ts';

async function post<T>(route: string, body: object, signal?: AbortSignal): Promise<T | { problem: Problem }> {
  const headers = { authorization: `Bearer ${new URLSearchParams(location.search).get('token')}` };
  try {
    // Under the page's own policy, the browser would hide its origin.
    const response = await fetch(route, {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
      referrerPolicy: 'origin',
      signal,
    });
    return fromJson<T>(await response.text());
  } catch {
    if (signal?.aborted) return { problem: STOPPED };
    const help = 'Copy your program if you need it, and start `whyslice explore` again.';
    return { problem: { code: 'no-server', message: 'The server does not answer', help } };
  }
}

export const server: BackEnd = {
  run: (order, signal) => post('/run', order, signal),
  inquire: (inquiry) => post('/inquire', inquiry),
  isSandboxed: false,
};
