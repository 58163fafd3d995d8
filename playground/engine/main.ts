// The playground's back end: a worker that answers the page as the server of `explore` does, with the same code.
import { inquire } from '../../commands/inquire.ts';
import { Workbench } from '../../commands/live/workbench.ts';
import { WhysliceError, type Problem } from '../../support/problem.ts';
import { toJson } from '../../slicer/portable/format.ts';
import type { FromEngine, ToEngine } from '../../viz/html/playground.ts';
import { warmUp } from './sandboxes.ts';

const tell = (message: FromEngine): void => postMessage(message);
const running = new Map<number, AbortController>();
let workbench: Workbench | undefined;

async function answer(message: ToEngine & { type: 'run' | 'inquire' }): Promise<object> {
  if (message.type === 'inquire') return { response: inquire(message.inquiry) };
  const controller = new AbortController();
  running.set(message.id, controller);
  workbench ??= new Workbench(undefined, { timeout: message.timeout, countsFirst: true });
  return { report: await workbench.run(message.order, controller.signal).finally(() => running.delete(message.id)) };
}

const problemOf = (error: Error): Problem =>
  error instanceof WhysliceError ? error.problem : { code: 'internal', message: `whyslice has failed: ${error.stack}` };

onmessage = ({ data: message }: MessageEvent<ToEngine>): void => {
  if (message.type === 'stop') return running.get(message.id)?.abort();
  void answer(message)
    .catch((error: Error) => ({ problem: problemOf(error) }))
    .then((reply) => tell({ type: 'reply', id: message.id, json: toJson(reply) }));
};
warmUp();
tell({ type: 'ready' });
