import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import processOnSpawn from 'process-on-spawn';

// tap attaches its loaders to every child process. The programs under test must run as a user would run them.
processOnSpawn.removeAllListeners();
delete process.env.NODE_OPTIONS;
delete process.env.FORCE_COLOR;
delete process.env.COLUMNS;
process.env.WHYSLICE_CACHE = 'off';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const CLI = path.join(ROOT, 'dist/cli/main.js');

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'whyslice-test-')));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));
// Even with the cache off, a run removes its project's last recording from the usual folder.
process.env.XDG_CACHE_HOME = path.join(scratch, 'cache');

/** Writes files to a new folder. A list stands for its lines. */
export function project(files) {
  const folder = fs.mkdtempSync(path.join(scratch, 'project-'));
  for (const [name, content] of Object.entries({ 'package.json': '{}', ...files })) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), Array.isArray(content) ? `${content.join('\n')}\n` : content);
  }
  return folder;
}

function launch(executable, cwd, args, env = {}, input = undefined) {
  const child = spawn(executable, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
  });
  child.stdin?.end(input);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  const ended = new Promise((resolve) =>
    child.on('close', (code, signal) => resolve({ ...output, status: code ?? signal })),
  );
  return { child, ended };
}

export const start = (...how) => launch(process.execPath, ...how);
export const shell = (cwd, command, env) => launch('bash', cwd, ['-c', command], env).ended;
export const node = (cwd, ...args) => start(cwd, args).ended;
export const whyslice = (cwd, ...args) => node(cwd, CLI, ...args);

export const placesOf = ({ lines }) => lines.map(({ file, line }) => `${file}:${line}`);
export const linesOf = ({ lines }) => lines.map(({ line }) => line);
