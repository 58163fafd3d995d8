// Checks `whyslice evaluate` against a published evaluation: seven techniques on 135 Python bugs.
//
//   node bench/fauxpy.js DIR
//
// DIR holds the four files named below, from github.com/atom-sw/fauxpy-experiments. Exits 1 if a value differs.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const FILES = {
  scores: 'csv_fauxpy_statement.tar.gz',
  results: 'fauxpy_statement_all_detailed.csv',
  truth: 'ground_truth_info.json',
  sizes: 'size_counts.json',
};
const CLI = path.join(import.meta.dirname, '../dist/cli/main.js');
const CUTOFFS = [1, 3, 5, 10];
/** Relative, as the authors sum probabilities where whyslice has a closed form. */
const TOLERANCE = 1e-9;

const [folder = ''] = process.argv.slice(2);
const missing = Object.values(FILES).filter((name) => !fs.existsSync(path.join(folder, name)));
if (missing.length > 0) {
  console.error(`usage: node bench/fauxpy.js DIR\nDIR needs ${missing.join(', ')}, from atom-sw/fauxpy-experiments.`);
  process.exit(2);
}

const read = (name) => fs.readFileSync(path.join(folder, name), 'utf8');
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'whyslice-fauxpy-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));

function publishedResults() {
  const [header, ...rows] = read(FILES.results)
    .trim()
    .split(/\r?\n/)
    .map((row) => row.split(','));
  return rows.map((row) => Object.fromEntries(header.map((name, i) => [name, row[i]])));
}

const idOf = (row) => `${row.project_name}:${row.bug_number}`;

function writeManifest(published) {
  execFileSync('tar', ['-xzf', path.resolve(folder, FILES.scores), '-C', scratch]);
  const [truth, sizes] = [FILES.truth, FILES.sizes].map((name) => JSON.parse(read(name)));
  const bugs = [...new Set(published.map(idOf))].map((id) => {
    const rankings = published
      .filter((row) => idOf(row) === id)
      .map(({ technique }) => {
        const name = `csv_fauxpy_statement/${id.replace(':', '_')}_${technique}_Statement.csv`;
        const text = fs.readFileSync(path.join(scratch, name), 'utf8');
        fs.writeFileSync(path.join(scratch, name), text.replace('Entity,', 'file,line,').replaceAll('::', ','));
        return [technique, name];
      });
    return {
      id,
      rankings: Object.fromEntries(rankings),
      faults: truth[id].map((each) => ({ file: each.FILE_NAME, lines: [...each.LINES, ...each.EXTENDED_LINES] })),
      statements: sizes[id].LINE_COUNT,
    };
  });
  fs.writeFileSync(path.join(scratch, 'bugs.json'), JSON.stringify(bugs));
}

const published = publishedResults();
writeManifest(published);
const { techniques, bugs } = JSON.parse(
  execFileSync(process.execPath, [CLI, 'evaluate', 'bugs.json', '--format', 'json'], {
    cwd: scratch,
    maxBuffer: 1 << 28,
  }),
);

const measuresOf = (row) => bugs.find(({ id }) => id === idOf(row)).techniques[row.technique];
const isClose = (ours, theirs) => Math.abs(ours - Number(theirs)) <= TOLERANCE * Number(theirs);
const agrees = (row) =>
  isClose(measuresOf(row).einspect, row.e_inspect) && isClose(measuresOf(row).exam, row.exam_score);

const rows = techniques.map(({ technique, einspectAt, exam }) => {
  const own = published.filter((row) => row.technique === technique);
  const figures = {
    'whyslice @1/3/5/10': CUTOFFS.map((n) => einspectAt[n]).join('/'),
    'authors @1/3/5/10': CUTOFFS.map((n) => own.filter((row) => Number(row.e_inspect) <= n).length).join('/'),
    'whyslice EXAM': exam.toFixed(4),
    'authors EXAM': (own.reduce((sum, row) => sum + Number(row.exam_score), 0) / own.length).toFixed(4),
    'bugs that agree': `${own.filter(agrees).length} of ${own.length}`,
  };
  return [technique, figures];
});
console.table(Object.fromEntries(rows));

for (const row of published.filter((each) => !agrees(each))) {
  const { einspect, exam } = measuresOf(row);
  console.log(
    `${idOf(row)} ${row.technique}: Einspect ${einspect} against ${row.e_inspect}, EXAM ${exam} against ${row.exam_score}`,
  );
  process.exitCode = 1;
}
