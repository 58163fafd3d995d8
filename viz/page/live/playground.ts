// The live page's end of playground/engine/main.ts.
import { fromJson } from '../../../slicer/portable/format.ts';
import type { Problem } from '../../../support/problem.ts';
import type { FromEngine, ToEngine } from '../../html/playground.ts';
import type { Playground } from '../../html/report.ts';
import { STOPPED, type BackEnd } from './back-end.ts';

const NO_ENGINE: Problem = {
  code: 'no-server',
  message: 'The playground could not be loaded',
  help: 'It cannot start from a file, or in a frame whose sandbox lacks allow-same-origin. Else check your connection, and reload the page.',
};

/** Without `allow-same-origin` its origin is nobody's, so a program can reach neither this page nor what that has stored. */
function addSandbox(url: string, port: MessagePort): HTMLIFrameElement {
  const frame = Object.assign(document.createElement('iframe'), { src: url, hidden: true });
  frame.sandbox.add('allow-scripts');
  frame.addEventListener('load', () => frame.contentWindow!.postMessage(null, '*', [port]), { once: true });
  return document.body.appendChild(frame);
}

export function playground({ version, timeout }: Playground): BackEnd {
  const sandboxes = new Map<number, HTMLIFrameElement>();
  const waiting = new Map<number, (reply: never) => void>();
  let asked = 0;

  const started = new Promise<Worker>((resolve, reject) => {
    const engine = new Worker(`engine.js?${version}`, { type: 'module' });
    engine.onerror = reject;
    engine.onmessage = ({ data: message, ports }: MessageEvent<FromEngine>) => {
      if (message.type === 'ready') resolve(engine);
      else if (message.type === 'reply') waiting.get(message.id)?.(fromJson<never>(message.json));
      else if (message.type === 'add-sandbox')
        sandboxes.set(message.id, addSandbox(`sandbox.html?${version}`, ports[0]));
      else sandboxes.get(message.id)!.remove();
    };
  });
  started.catch(() => {});

  function ask<T>(message: ToEngine, signal?: AbortSignal): Promise<T | { problem: Problem }> {
    const { id } = message;
    const send = (each: ToEngine): Promise<void> => started.then((engine) => engine.postMessage(each));
    return new Promise<T | { problem: Problem }>((resolve) => {
      waiting.set(id, resolve);
      send(message).catch(() => resolve({ problem: NO_ENGINE }));
      signal?.addEventListener('abort', () => {
        resolve({ problem: STOPPED });
        send({ type: 'stop', id }).catch(() => {});
      });
    }).finally(() => waiting.delete(id));
  }

  return {
    run: (order, signal) => ask({ type: 'run', id: ++asked, order, timeout }, signal),
    inquire: (inquiry) => ask({ type: 'inquire', id: ++asked, inquiry }),
    isSandboxed: true,
  };
}
