// How Vitest's main process talks to the worker that it keeps. Vitest's own calls time out, and a worker may wait for long.
import { connect, createServer, type Socket } from 'node:net';
import { basename } from 'node:path';
import { parseJson, toJson } from '../../analysis/intrinsics.ts';
import { settings } from '../child/client.ts';
import type { Orders } from '../protocol.ts';

/** With `orders`, the file is the first of a run. Without a file, the run is over. */
export interface Instruction {
  file?: string;
  orders?: Orders;
}

/** The worker's answer, once it is ready for more. One that cannot go on hangs up. */
export interface Ready {
  stream: string;
  holdsState: boolean;
}

/** Some systems cut the path of a socket off after about this many bytes. */
const LONGEST_PATH = 100;

const address =
  process.platform === 'win32'
    ? `\\\\.\\pipe\\${basename(settings.directory)}-${settings.job}`
    : `${settings.directory}/worker-${settings.job}`;

/** The two ends take turns, so at most one message is on its way. */
export class Channel<Out, In> {
  readonly #socket: Socket;
  #text = '';
  #wake = (): void => {};

  constructor(socket: Socket) {
    this.#socket = socket.setEncoding('utf8');
    socket.on('data', (text: string) => ((this.#text += text), this.#wake()));
    socket.on('close', () => this.#wake()).on('error', () => {});
  }

  send(message: Out): void {
    this.#socket.write(`${toJson(message)}\n`);
  }

  /** Nothing once the other end has hung up. */
  async receive(): Promise<In | undefined> {
    while (!this.#text.endsWith('\n')) {
      if (this.#socket.destroyed) return undefined;
      await new Promise<void>((resolve) => (this.#wake = resolve));
    }
    const message = parseJson(this.#text) as In;
    this.#text = '';
    return message;
  }

  close(): void {
    this.#socket.destroy();
  }
}

/** Resolves to false if no worker could reach this process. */
export function listen(onWorker: (channel: Channel<Instruction, Ready>) => void): Promise<boolean> {
  return new Promise((resolve) => {
    if (Buffer.byteLength(address) > LONGEST_PATH) return resolve(false);
    const server = createServer((socket) => onWorker(new Channel(socket)));
    server.on('error', () => resolve(false)).listen(address, () => resolve(true));
    server.unref();
  });
}

export function reachMainProcess(): Promise<Channel<Ready, Instruction>> {
  return new Promise((resolve) => {
    const socket = connect(address);
    const channel = new Channel<Ready, Instruction>(socket);
    for (const event of ['connect', 'close']) socket.once(event, () => resolve(channel));
  });
}
