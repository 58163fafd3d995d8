// What is on show. The views, the marks in the editors and the graph are all drawn from this.
import * as vscode from 'vscode';
import type { Line, ShownSlice, ShownSuspect } from '../messages.ts';
import type { Host } from './host.ts';

export interface Forced extends Line {
  /** The verdict and the force, in a sentence. */
  text: string;
}

export interface Shown {
  host: Host;
  /** The last is on show, and Back leads to the one before. */
  slices: ShownSlice[];
  suspects: ShownSuspect[];
  /** Of the ranking. Each slice has its own. */
  caveats: string[];
  forced: Forced[];
  /** Asks the first question anew. */
  again(): Promise<void>;
}

export class State {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  shown: Shown | undefined;
  /** The files whose text is no longer the one that ran. */
  stale: string[] = [];

  get slice(): ShownSlice | undefined {
    return this.shown?.slices.at(-1);
  }

  /** Nothing once an edit has made it stale, as its lines may have moved. */
  get current(): Shown | undefined {
    return this.stale.length === 0 ? this.shown : undefined;
  }

  show(shown: Shown | undefined): void {
    if (shown?.slices[0] !== this.shown?.slices[0]) this.stale = [];
    this.shown = shown;
    this.#tell();
  }

  update(change: Partial<Shown>): void {
    this.show({ ...this.shown!, ...change });
  }

  markStale(files: string[]): void {
    if (files.join() === this.stale.join()) return;
    this.stale = files;
    this.#tell();
  }

  #tell(): void {
    void vscode.commands.executeCommand('setContext', 'whyslice.hasAnswer', this.shown !== undefined);
    void vscode.commands.executeCommand('setContext', 'whyslice.canGoBack', (this.shown?.slices.length ?? 0) > 1);
    this.#changed.fire();
  }
}
