// Serves the live page, and runs what it sends.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { inquire } from '../../commands/inquire.ts';
import type { Workbench } from '../../commands/live/workbench.ts';
import { toJson } from '../../slicer/portable/format.ts';
import { refuse, WhysliceError, type Problem } from '../../support/problem.ts';
import type { Inquiry } from '../../viz/html/course.ts';
import { renderLive } from '../../viz/html/render.ts';
import { isFileName, type Program, type Reply, type RunRequest } from '../../viz/html/report.ts';
import { bodyOf, Guard, Refusal } from './guard.ts';

const LOOPBACK = '127.0.0.1';
const HEADERS = {
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
  'content-security-policy': "frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
};

function orderIn(body: unknown): RunRequest {
  const { name, text, others = [], expected, forces, seconds, ...flags } = (body ?? {}) as Partial<RunRequest>;
  const files = Array.isArray(others) ? [{ name, text }, ...others] : [undefined];
  const isOrder =
    Array.isArray(forces) &&
    [expected, ...forces, ...files.flatMap((file) => [file?.name, file?.text])].every(
      (each) => typeof each === 'string',
    ) &&
    files.every((file) => isFileName(file!.name!));
  if (!isOrder) throw new Refusal(400, 'That is no program');
  return {
    ...{ name, text, others, expected, forces },
    searches: flags.searches === true,
    ranks: flags.ranks === true,
    seconds: Number(seconds) > 0 ? Number(seconds) : undefined,
    isFresh: flags.isFresh === true,
  } as RunRequest;
}

function send(response: ServerResponse, status: number, type: string, body: string): void {
  response.writeHead(status, { ...HEADERS, 'content-type': `${type}; charset=utf-8` }).end(body);
}

/** `programsOf` is asked at each load of the page, so that it shows the user's file as it is by then. */
export async function serve(
  port: number,
  programsOf: () => Program[],
  workbench: Workbench,
): Promise<{ url: string; close(): void }> {
  const guard = new Guard();
  // A program that cannot be offered is refused now, and not at the first visit.
  programsOf();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const route = `${request.method} ${guard.admit(request).pathname}`;
    if (route === 'GET /') {
      return send(response, 200, 'text/html', renderLive(programsOf()));
    }
    if (route === 'POST /inquire')
      return send(response, 200, 'application/json', toJson({ response: inquire((await bodyOf(request)) as Inquiry) }));
    if (route !== 'POST /run') throw new Refusal(404, 'There is nothing here');
    // A page that no longer waits has been stopped, or left.
    const left = new AbortController();
    response.on('close', () => response.writableFinished || left.abort());
    const reply: Reply = { report: await workbench.run(orderIn(await bodyOf(request)), left.signal) };
    send(response, 200, 'application/json', toJson(reply));
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error: Error) => {
      const isProgram = error instanceof WhysliceError;
      const status = error instanceof Refusal ? error.status : isProgram ? 200 : 500;
      const problem: Problem = isProgram
        ? error.problem
        : { code: status === 500 ? 'internal' : 'refused', message: error.message };
      if (request.method === 'GET') send(response, isProgram ? 500 : status, 'text/plain', `${error.message}.\n`);
      else send(response, status, 'application/json', toJson({ problem } satisfies Reply));
      request.resume();
    });
  });
  await once(server.listen(port, LOOPBACK), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    const message = `Cannot listen on port ${port}: ${code === 'EADDRINUSE' ? 'it is in use' : code}`;
    refuse('cannot-listen', message, 'Leave out `--port` to get a free one.');
  });
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/?token=${guard.token}`,
    close: () => server.close().closeAllConnections(),
  };
}
