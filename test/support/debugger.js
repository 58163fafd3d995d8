// Drives `whyslice dap` through the protocol's own test client.
import { spawn } from 'node:child_process';
import path from 'node:path';
import { DebugClient } from '@vscode/debugadapter-testsupport';
import { CLI } from './project.js';

class Debugger extends DebugClient {
  output = [];
  defaultTimeout = 120_000;

  constructor(cwd, env) {
    super('', '', 'whyslice');
    this.cwd = cwd;
    // The client's own way to start an adapter takes no arguments.
    this.child = spawn(process.execPath, [CLI, 'dap'], {
      cwd,
      env: { ...process.env, ...env },
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    this.exited = new Promise((resolve) => this.child.on('exit', resolve));
    this.connect(this.child.stdout, this.child.stdin);
    this.on('output', ({ body }) => this.output.push(body));
  }

  async ask(command, args) {
    return (await this.send(command, args)).body;
  }

  printed(category = 'stdout') {
    return this.output.flatMap((each) => (each.category === category ? each.output : [])).join('');
  }

  /** Each is a line, or a breakpoint of the protocol. */
  async breakAt(file, ...all) {
    const breakpoints = all.map((each) => (typeof each === 'number' ? { line: each } : each));
    return (await this.ask('setBreakpoints', { source: { path: path.join(this.cwd, file) }, breakpoints })).breakpoints;
  }

  /** Gives where it stops after `act`, as `function file:line`, or `terminated`. */
  async after(act) {
    let listener;
    const next = new Promise((resolve) => this.on('stopped', (listener = resolve)).on('terminated', listener));
    const [{ event, body }] = await Promise.all([next, act()]).finally(() =>
      this.off('stopped', listener).off('terminated', listener),
    );
    if (event === 'terminated') return event;
    this.stopped = body;
    this.frames = (await this.ask('stackTrace', { threadId: body.threadId })).stackFrames;
    return this.stack[0];
  }

  get stack() {
    return this.frames.map(({ name, source, line }) => `${name} ${source.name}:${line}`);
  }

  get line() {
    return this.frames[0].line;
  }

  /** `breakpoints` are by file. */
  begin(args, breakpoints = {}) {
    const configure = async () => {
      await this.waitForEvent('initialized');
      for (const [file, all] of Object.entries(breakpoints)) await this.breakAt(file, ...all);
      await this.configurationDoneRequest();
    };
    return this.after(() => Promise.all([configure(), this.launch({ cwd: this.cwd, ...args })]));
  }

  go(command, args) {
    return this.after(() => this.send(command, { threadId: this.stopped.threadId, ...args }));
  }

  /** The lines that some moves stop at. */
  async walk(...commands) {
    const lines = [];
    for (const command of commands) lines.push((await this.go(command), this.line));
    return lines;
  }

  async parts(variablesReference, more) {
    return (await this.ask('variables', { variablesReference, ...more })).variables;
  }

  /** By the name of the scope, and then of the variable. */
  async scopes(depth = 0) {
    const { scopes } = await this.ask('scopes', { frameId: this.frames[depth].id });
    const read = async ({ name, variablesReference }) => [name, valuesOf(await this.parts(variablesReference))];
    return Object.fromEntries(await Promise.all(scopes.map(read)));
  }

  evaluated(expression, context = 'watch', depth = 0) {
    return this.ask('evaluate', { expression, context, frameId: this.frames[depth].id });
  }

  /** The result, or the error's message after `!`. */
  value(...how) {
    return this.evaluated(...how).then(
      ({ result }) => result,
      ({ message }) => `! ${message}`,
    );
  }

  async watch(name, variablesReference) {
    const { dataId } = await this.ask('dataBreakpointInfo', { name, variablesReference, frameId: this.frames[0].id });
    return (await this.ask('setDataBreakpoints', { breakpoints: [{ dataId }] })).breakpoints[0];
  }
}

export const valuesOf = (variables) => Object.fromEntries(variables.map(({ name, value }) => [name, value]));

export function debuggerIn(t, cwd, env) {
  const client = new Debugger(cwd, env);
  t.teardown(() => (client.child.stdin.end(), client.exited));
  return client;
}
