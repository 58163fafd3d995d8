// Debugging sessions. Each runs in the process that answers the project's questions, and so shares its recordings.
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import * as vscode from 'vscode';
import type { Params, Stop } from '../messages.ts';
import type { Host } from './host.ts';
import type { Projects } from './projects.ts';

const TYPE = 'whyslice';

export class Debugging implements vscode.DebugAdapterDescriptorFactory, vscode.DebugConfigurationProvider {
  readonly #projects: Projects;
  /** By the id that VS Code has for the session. */
  readonly #sessions = new Map<string, { host: Host; id: string }>();
  /** What each session that replays an answer starts from, by the key in its configuration. */
  readonly #replays = new Map<string, { host: Host; from: Omit<Params<'replay'>, 'session'> }>();

  constructor(projects: Projects) {
    this.#projects = projects;
  }

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.debug.registerDebugAdapterDescriptorFactory(TYPE, this),
      vscode.debug.registerDebugConfigurationProvider(TYPE, this),
    );
  }

  /** With no launch.json, the file that is being edited is the program. */
  resolveDebugConfiguration(
    folder: vscode.WorkspaceFolder | undefined,
    given: vscode.DebugConfiguration,
  ): vscode.DebugConfiguration {
    const usual = { type: TYPE, request: 'launch', name: 'Replay this file', program: '${file}', stopOnEntry: true };
    return { cwd: folder?.uri.fsPath, ...(given.type ? given : usual) };
  }

  async createDebugAdapterDescriptor(session: vscode.DebugSession): Promise<vscode.DebugAdapterDescriptor> {
    const { replay: key, cwd = '', program = '' } = session.configuration;
    const replay = this.#replays.get(key);
    const host = replay?.host ?? this.#projects.hostFor(vscode.Uri.file(path.resolve(cwd, program)));
    // VS Code keeps a session's id when it restarts it.
    const id = randomUUID();
    if (replay) await host.ask('replay', { ...replay.from, session: id });
    const sent = new vscode.EventEmitter<vscode.DebugProtocolMessage>();
    host.sessions.set(id, (message) => sent.fire(message));
    this.#sessions.set(session.id, { host, id });
    return new vscode.DebugAdapterInlineImplementation({
      onDidSendMessage: sent.event,
      handleMessage: (message) => host.send({ type: 'debug', session: id, message }),
      dispose() {
        host.send({ type: 'close', session: id });
        host.sessions.delete(id);
      },
    });
  }

  /** Where the user has stopped, if that is in a replay. */
  get stop(): { host: Host; stop: Stop } | undefined {
    const frame = vscode.debug.activeStackItem;
    const known = frame && this.#sessions.get(frame.session.id);
    if (!known?.host.sessions.has(known.id) || !(frame instanceof vscode.DebugStackFrame)) return undefined;
    return { host: known.host, stop: { session: known.id, frameId: frame.frameId } };
  }

  /** It takes the place of a replay that is going on. */
  async replay(host: Host, from: Omit<Params<'replay'>, 'session'>): Promise<void> {
    await this.end();
    const replay = randomUUID();
    this.#replays.set(replay, { host, from });
    const configuration = { type: TYPE, request: 'launch', name: 'Replay', replay, cwd: host.folder.fsPath };
    // The console would cover the story, and saving would make it stale.
    await vscode.debug.startDebugging(
      vscode.workspace.getWorkspaceFolder(host.folder),
      { ...configuration, internalConsoleOptions: 'neverOpen' },
      { suppressSaveBeforeStart: true },
    );
  }

  /** Ends the replay of an answer. A session that the user has launched goes on. */
  async end(): Promise<void> {
    const session = vscode.debug.activeDebugSession;
    if (session?.type === TYPE && session.configuration.replay) await vscode.debug.stopDebugging(session);
  }

  async stepBackIn(): Promise<void> {
    const { session, threadId } = vscode.debug.activeStackItem ?? {};
    if (session?.type === TYPE) await session.customRequest('stepBack', { threadId, granularity: 'instruction' });
  }
}
