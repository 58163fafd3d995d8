// The questions that a user can ask. Each shows its progress, can be cancelled, and puts its answer on show.
import * as vscode from 'vscode';
import type { Condition } from '../../commands/conditions.ts';
import { ordinal } from '../../support/wording.ts';
import type { Method, Methods, Params, ShownFailure, ShownSlice } from '../messages.ts';
import { cursor, expressionAt, lineIn, type Pointed } from './cursor.ts';
import type { Debugging } from './debugging.ts';
import type { Host } from './host.ts';
import type { Projects } from './projects.ts';
import type { State } from './state.ts';
import { plain } from './text.ts';

/** A quicker answer needs no sign of progress. */
const QUICK_MS = 300;

function forcesOf({
  text,
  name,
  instanceName,
  instance,
  instances,
  outcome,
  test,
}: Condition): (vscode.QuickPickItem & { force: string; what: string; test?: string })[] {
  const item = (
    force: string,
    to: boolean,
    when: string,
    description?: string,
  ): ReturnType<typeof forcesOf>[number] => {
    const what = `${text} forced ${to}${when}`;
    return { label: plain(`Force ${text} to be ${to}${when}`), description, force: `${force}=${to}`, what, test };
  };
  const others = outcome === undefined ? [true, false] : [!outcome];
  const was = outcome === undefined ? undefined : `it was ${outcome}`;
  if (instances === 1) return others.map((to) => item(instanceName, to, '', was));
  return [
    ...others.map((to) => item(instanceName, to, ` the ${ordinal(instance)} of ${instances} times`, was)),
    ...[true, false].map((to) => item(name, to, ' every time')),
  ];
}

export class Questions {
  readonly #projects: Projects;
  readonly #state: State;
  readonly #debugging: Debugging;
  /** Of the question whose answer will replace all that is on show. */
  #failing: vscode.CancellationTokenSource | undefined;

  constructor(projects: Projects, state: State, debugging: Debugging) {
    [this.#projects, this.#state, this.#debugging] = [projects, state, debugging];
  }

  async #ask<M extends Method>(
    host: Host,
    method: M,
    params: Params<M>,
    {
      source = new vscode.CancellationTokenSource(),
      onPartial,
    }: { source?: vscode.CancellationTokenSource; onPartial?(answer: ReturnType<Methods[M]>): void } = {},
  ): Promise<ReturnType<Methods[M]>> {
    let message = 'Running';
    let progress: vscode.Progress<{ message: string }> | undefined;
    const onProgress = (latest: string): void => {
      message = latest;
      progress?.report({ message });
    };
    const answer = host.ask(method, params, { token: source.token, onProgress, onPartial });
    const options = { location: vscode.ProgressLocation.Notification, title: 'whyslice', cancellable: true };
    const timer = setTimeout(() => {
      void vscode.window.withProgress(options, (shown, token) => {
        (progress = shown).report({ message });
        token.onCancellationRequested(() => source.cancel());
        return answer.catch(() => {});
      });
    }, QUICK_MS);
    return answer.finally(() => clearTimeout(timer));
  }

  /** Without a place, about all the tests. */
  test({ uri, range, label }: Partial<Pointed> & { label?: string } = {}): Promise<void> {
    const host = this.#projects.hostFor(uri);
    if (uri && range) return this.#failure(host, { ...lineIn(host, { uri, range }), test: label });
    // An item of the Testing view that has no range stands for a file, or for a test that was seen only as it ran.
    return this.#failure(host, { test: uri?.path.endsWith(label!) ? undefined : label });
  }

  async #failure(host: Host, params: Params<'failure'>): Promise<void> {
    const state = this.#state;
    await this.#debugging.end();
    this.#failing?.cancel();
    const source = (this.#failing = new vscode.CancellationTokenSource());
    let first: ShownSlice | undefined;
    const show = ({ slice, suspects, caveats, test }: ShownFailure): void => {
      // The re-runs change only the suspects, and the user may have gone on in the story meanwhile.
      if (first !== undefined) return void (state.shown?.slices[0] === first && state.update({ suspects, caveats }));
      if (slice === undefined && suspects.length === 0) return;
      first = slice;
      state.show({
        host,
        slices: slice ? [slice] : [],
        suspects,
        caveats,
        forced: [],
        // An edit may move the test to another line.
        again: () => this.#failure(this.#projects.hostFor(host.folder), { file: params.file, test }),
      });
      void vscode.commands.executeCommand('whyslice.story.focus', { preserveFocus: true });
    };
    const answer = await this.#ask(host, 'failure', params, { source, onPartial: show });
    if (answer.slice !== undefined || answer.suspects.length > 0) return show(answer);
    state.show(undefined);
    void vscode.window.showInformationMessage(plain(answer.caveats.join('. ')));
  }

  /** Back leads to the story before, if that is still of the same code. */
  #follow(host: Host, slice: ShownSlice, again: () => Promise<void>): void {
    const { current } = this.#state;
    if (current?.host === host) this.#state.update({ slices: [...current.slices, slice] });
    else this.#state.show({ host, slices: [slice], suspects: [], caveats: [], forced: [], again });
    void vscode.commands.executeCommand('whyslice.story.focus', { preserveFocus: true });
  }

  /** The lines of an edited file are not those that would run. */
  #saved(): ReturnType<typeof cursor> {
    const pointed = cursor();
    if (pointed.document.isDirty) throw new Error('Save this file first, as whyslice runs what is on disk.');
    return pointed;
  }

  async value(pointed = this.#saved(), expression = expressionAt(pointed)): Promise<void> {
    const { host = this.#projects.hostFor(pointed.uri), stop } =
      (this.#state.stale.length === 0 && this.#debugging.stop) || {};
    const slice = await this.#ask(host, 'value', { ...lineIn(host, pointed), expression, stop });
    this.#follow(host, slice, () => this.value(pointed, expression));
  }

  /** For a row of the debugger's Variables view. */
  async variable({ variable }: { variable: { evaluateName?: string } }): Promise<void> {
    const { host, stop } = this.#debugging.stop ?? {};
    if (host === undefined || stop === undefined || variable.evaluateName === undefined)
      throw new Error('Ask about the variable or the property that holds this.');
    const slice = await this.#ask(host, 'variable', { expression: variable.evaluateName, stop });
    this.#follow(
      host,
      slice,
      async () => void (await vscode.commands.executeCommand('workbench.action.debug.restart')),
    );
  }

  async whyNot(pointed: Pointed = this.#saved()): Promise<void> {
    const host = this.#projects.hostFor(pointed.uri);
    this.#follow(host, await this.#ask(host, 'whyNot', lineIn(host, pointed)), () => this.whyNot(pointed));
  }

  async goOn(entry: number): Promise<void> {
    const { shown, slice } = this.#state;
    const next = await this.#ask(shown!.host, 'goOn', { slice: slice!.id, entry });
    if (this.#state.slice === slice) this.#state.update({ slices: [...this.#state.shown!.slices, next] });
  }

  async force(pointed: Pointed = this.#saved()): Promise<void> {
    const { host = this.#projects.hostFor(pointed.uri), stop } =
      (this.#state.stale.length === 0 && this.#debugging.stop) || {};
    const line = lineIn(host, pointed);
    const conditions = await this.#ask(host, 'conditions', { ...line, stop });
    const placeHolder = 'The forced run is in a copy of the project, but its network calls are real.';
    const picked = await vscode.window.showQuickPick(conditions.flatMap(forcesOf), { placeHolder });
    if (picked === undefined) return;
    const { force, test, what } = picked;
    const { verdict, message, details } = await this.#ask(host, 'force', { force, test, file: line.file });
    this.#projects.log.append(`${details}\n`);
    const [{ current }, forced] = [
      this.#state,
      { ...line, text: `${verdict} with ${what}${message && `: ${message}`}` },
    ];
    if (current?.host === host) this.#state.update({ forced: [forced, ...current.forced].slice(0, 3) });
    void vscode.window.showInformationMessage(plain(forced.text));
  }

  async again(): Promise<void> {
    const { shown, stale } = this.#state;
    const uris = stale.map((file) => shown!.host.uriOf({ file }).toString());
    const edited = vscode.workspace.textDocuments.filter(
      ({ uri, isDirty }) => isDirty && uris.includes(uri.toString()),
    );
    await Promise.all(edited.map((document) => document.save()));
    await shown?.again();
  }

  async clear(): Promise<void> {
    const { shown } = this.#state;
    this.#failing?.cancel();
    this.#state.show(undefined);
    await this.#debugging.end();
    if (shown?.host.hasEnded === false) await shown.host.ask('forget', {});
  }
}
