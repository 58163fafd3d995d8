// The programs that speed is measured on, in a folder of their own. Libraries are installed once, in $LIBRARIES or the
// temporary folder.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const here = import.meta.dirname;
export const CLI = path.join(here, '../dist/cli/main.js');
export const folder = process.env.LIBRARIES ?? path.join(os.tmpdir(), 'whyslice-libraries');

const VERSIONS = { acorn: '8.15.0', marked: '15.0.12', lodash: '4.17.21', zod: '4.1.12', typescript: '5.9.3' };

function stage(from) {
  return fs.readdirSync(path.join(here, from)).map((file) => {
    const text = fs.readFileSync(path.join(here, from, file), 'utf8');
    const { name } = path.parse(file);
    // Jalangi2 takes only `.js`.
    fs.writeFileSync(path.join(folder, `${name}.js`), text);
    const include = name in VERSIONS ? [`node_modules/${name}`] : [];
    return { name, file: `${name}.js`, include, at: `${name}.js:${text.trimEnd().split('\n').length}:result` };
  });
}

fs.mkdirSync(folder, { recursive: true });
fs.copyFileSync(path.join(here, 'driver.cjs'), path.join(folder, 'driver.js'));
export const workloads = stage('workloads');

export function libraries() {
  if (!Object.keys(VERSIONS).every((name) => fs.existsSync(path.join(folder, 'node_modules', name)))) {
    fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ dependencies: VERSIONS }));
    execFileSync('npm', ['install', '--ignore-scripts'], { cwd: folder, stdio: 'inherit' });
  }
  return stage('libraries');
}
