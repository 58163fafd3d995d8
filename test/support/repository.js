// Projects with a history.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { project } from './project.js';

// A hook that runs the tests has these set, for whyslice's own repository.
for (const name of ['GIT_DIR', 'GIT_INDEX_FILE', 'GIT_WORK_TREE']) delete process.env[name];

const AUTHOR = ['-c', 'user.name=test', '-c', 'user.email=test@localhost', '-c', 'commit.gpgSign=false'];

export const git = (cwd, ...args) =>
  execFileSync('git', [...AUTHOR, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' });

/** A list stands for its lines, and `null` for no file. */
export function edit(cwd, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(cwd, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (content === null) fs.rmSync(file);
    else fs.writeFileSync(file, Array.isArray(content) ? `${content.join('\n')}\n` : content);
  }
  return cwd;
}

export function commit(cwd) {
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'A commit'],
  ])
    git(cwd, ...args);
  return cwd;
}

/** The first files are committed, and the changes are not. */
export const changed = (files, changes) => edit(commit(project(files)), changes);

/** Of every file, those of Git too: its bytes, and when it was last written. */
export const stateOf = (cwd) =>
  fs
    .readdirSync(cwd, { recursive: true })
    .sort()
    .map((name) => {
      const stats = fs.lstatSync(path.join(cwd, name));
      const bytes = stats.isFile() ? fs.readFileSync(path.join(cwd, name)) : '';
      return [name, stats.mtimeMs, createHash('sha256').update(bytes).digest('hex')];
    });
