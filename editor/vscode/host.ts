// The extension's end of one `whyslice editor` process.
import { spawn, type ChildProcess } from 'node:child_process';
import * as vscode from 'vscode';
import { VERSION, type FromHost, type Line, type Method, type Methods, type Params, type ToHost } from '../messages.ts';

export interface Listening<Answer> {
  token?: vscode.CancellationToken;
  onProgress?(message: string): void;
  onPartial?(answer: Answer): void;
}

interface Pending extends Listening<unknown> {
  resolve(answer: unknown): void;
  reject(error: Error): void;
}

const TAIL = 600;

export class Host {
  readonly folder: vscode.Uri;
  /** Gets the messages of each debugging session. */
  readonly sessions = new Map<string, (message: object) => void>();
  hasEnded = false;
  readonly #child: ChildProcess;
  readonly #pending = new Map<number, Pending>();
  readonly #log: vscode.OutputChannel;
  /** Node drops the messages that come before the process listens. */
  #waiting: ToHost[] | undefined = [];
  #lastId = 0;

  constructor(folder: vscode.Uri, [node, ...args]: string[], log: vscode.OutputChannel) {
    [this.folder, this.#log] = [folder, log];
    // Electron's own variable would turn the tests' Electron, if they have one, into Node.
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
    this.#child = spawn(node, args, { cwd: folder.fsPath, env, stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
    let errors = '';
    this.#child.stderr!.setEncoding('utf8').on('data', (text: string) => {
      errors = (errors + text).slice(-TAIL);
      log.append(text);
    });
    this.#child.on('message', (message: FromHost) => this.#receive(message));
    this.#child.on('error', ({ message }) =>
      this.#end(`Node cannot be started (${message}). Give its path in the setting whyslice.node.`),
    );
    this.#child.on('close', () =>
      this.#end(
        errors.includes("unknown command 'editor'")
          ? "The project's whyslice is too old for this extension. Update it."
          : `whyslice has ended. ${errors}`,
      ),
    );
  }

  #end(reason: string): void {
    this.hasEnded = true;
    for (const { reject } of this.#pending.values()) reject(new Error(reason));
    this.#pending.clear();
    for (const tell of this.sessions.values()) {
      tell({ type: 'event', event: 'output', body: { category: 'important', output: reason } });
      tell({ type: 'event', event: 'terminated' });
    }
    this.sessions.clear();
  }

  #receive(message: FromHost): void {
    if (message.type === 'output') {
      // The tests' output is held back unless their run has gone wrong.
      this.#log.append(message.text);
      return this.#log.show(true);
    }
    if (message.type === 'debug') return this.sessions.get(message.session)?.(message.message);
    if (message.type === 'ready') {
      if (message.version !== VERSION) {
        this.#end(
          `This extension is ${message.version > VERSION ? 'older' : 'newer'} than the project's whyslice. Pack it from the same version.`,
        );
        return this.dispose();
      }
      const waiting = this.#waiting!;
      this.#waiting = undefined;
      return waiting.forEach((each) => this.send(each));
    }
    const pending = this.#pending.get(message.id);
    if (message.type === 'progress') return pending?.onProgress?.(message.message);
    if (message.type === 'partial') return pending?.onPartial?.(message.answer);
    this.#pending.delete(message.id);
    if (message.type === 'refusal') pending?.reject(Object.assign(new Error(message.message), { code: message.code }));
    else pending?.resolve(message.answer);
  }

  send(message: ToHost): void {
    if (this.#waiting) this.#waiting.push(message);
    else if (this.#child.connected) this.#child.send(message);
  }

  ask<M extends Method>(
    method: M,
    params: Params<M>,
    listening: Listening<ReturnType<Methods[M]>> = {},
  ): Promise<ReturnType<Methods[M]>> {
    if (this.hasEnded) return Promise.reject(new Error('That answer is no longer kept. Ask the question again.'));
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      this.#pending.set(id, { ...listening, resolve, reject } as Pending);
      this.send({ type: 'ask', id, method, params });
      listening.token?.onCancellationRequested(() => {
        this.send({ type: 'cancel', id });
        this.#pending.delete(id);
        reject(new vscode.CancellationError());
      });
    });
  }

  uriOf({ file }: Pick<Line, 'file'>): vscode.Uri {
    return vscode.Uri.joinPath(this.folder, file);
  }

  /** The process then ends its runs, and exits. */
  dispose(): void {
    if (this.#child.connected) this.#child.disconnect();
  }
}
