// Files, lines and columns, as a recording has them and as a client does.
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { DebugProtocol as Protocol } from '@vscode/debugprotocol';
import { attempt } from '../../runners/cache-folder.ts';
import { realIfThere } from '../../support/paths.ts';
import { nameFrom, readSource } from '../../support/source-files.ts';
import type { Recording } from '../../trace/recording.ts';
import type { SourceFile } from '../../trace/trace.ts';

export type Conventions = Pick<Protocol.InitializeRequestArguments, 'linesStartAt1' | 'columnsStartAt1' | 'pathFormat'>;

export class Places {
  readonly #recording: Recording;
  readonly #cwd: string;
  readonly #usesUris: boolean;
  /** What the client's lines and columns are less than ours. */
  readonly lineShift: number;
  readonly columnShift: number;

  /** `cwd` is the recording's, as the client spells it. */
  constructor(recording: Recording, cwd: string, conventions: Conventions) {
    [this.#recording, this.#cwd, this.#usesUris] = [recording, cwd, conventions.pathFormat === 'uri'];
    this.lineShift = Number(conventions.linesStartAt1 === false);
    this.columnShift = Number(conventions.columnsStartAt1 === false);
  }

  /** Nothing if the run never loaded it. */
  fileOf({ path: given, sourceReference }: Protocol.Source): SourceFile | undefined {
    const recording = this.#recording;
    if (sourceReference) return recording.trace.files[sourceReference - 1];
    if (given === undefined) return undefined;
    const file = realIfThere(path.resolve(this.#cwd, given.startsWith('file:') ? fileURLToPath(given) : given));
    return recording.fileNamed(nameFrom(recording.cwd, file));
  }

  isAsOnDisk(file: SourceFile): boolean {
    return attempt(() => readSource(path.resolve(this.#recording.cwd, file.path))) === file.source.text;
  }

  /** A file that has changed or is gone is shown as it ran, as its lines would otherwise be the wrong ones. */
  sourceOf(file: SourceFile): Protocol.Source {
    const name = path.basename(file.path);
    if (!this.isAsOnDisk(file)) {
      const sourceReference = this.#recording.trace.files.indexOf(file) + 1;
      return { name, sourceReference, origin: 'as it was recorded' };
    }
    const whole = path.resolve(file.path.startsWith('../') ? this.#recording.cwd : this.#cwd, file.path);
    return { name, path: this.#usesUris ? pathToFileURL(whole).href : whole };
  }

  at(line: number, column: number): { line: number; column: number } {
    return { line: line - this.lineShift, column: column - this.columnShift };
  }
}
