// Reads the lines of the prompt, from a terminal or from a script.
import { createInterface, type Interface } from 'node:readline';

export class Lines {
  /** What Ctrl-C does while a command is at work. */
  onInterrupt: (() => void) | undefined;
  readonly isTerminal = process.stdin.isTTY === true && process.stdout.isTTY === true;
  readonly #reader: Interface;
  readonly #queued: string[] = [];
  #isClosed = false;
  #wake: (() => void) | undefined;

  constructor(complete: (line: string) => [string[], string]) {
    const output = this.isTerminal ? process.stdout : undefined;
    const options = { terminal: this.isTerminal, completer: complete, historySize: 500, removeHistoryDuplicates: true };
    this.#reader = createInterface({ input: process.stdin, output, ...options });
    this.#reader.on('line', (line) => {
      this.#queued.push(line.replace(/^\ufeff/, ''));
      this.#wake?.();
    });
    this.#reader.on('close', () => {
      this.#isClosed = true;
      this.#wake?.();
    });
    this.#reader.on('SIGINT', () => {
      if (this.onInterrupt !== undefined) this.onInterrupt();
      else if (this.#reader.line === '') this.close();
      else for (const name of ['e', 'u']) this.#reader.write(null, { ctrl: true, name });
    });
  }

  /** Nothing at the end of the input, or after `cancel`. A script's lines are echoed, so that its output reads as a dialogue. */
  async next(prompt: string): Promise<string | undefined> {
    const isTyped = this.isTerminal && this.#queued.length === 0;
    if (isTyped && !this.#isClosed) {
      this.#reader.setPrompt(prompt);
      this.#reader.prompt();
    }
    if (this.#queued.length === 0 && !this.#isClosed) await new Promise<void>((resolve) => (this.#wake = resolve));
    const line = this.#queued.shift();
    if (!isTyped && line !== undefined) process.stdout.write(`${prompt}${line}\n`);
    else if (isTyped && line === undefined) process.stdout.write('\n');
    return line;
  }

  cancel(): void {
    this.#wake?.();
  }

  close(): void {
    this.#reader.close();
  }
}
