// How often the default slice and its story hold a faulty line of a real bug. Usage: node bench/stories.js [PATTERN]
// With SHOW=1 it prints each story.
import { slice } from '../dist/index.js';
import { faultyLines, median, realBugs, table } from './support.js';

const rows = [];
for (const bug of [...realBugs(), ...realBugs('modern.json')]) {
  const answer = await slice({ cwd: bug.cwd, command: bug.command, output: 'ignore' });
  const text = await answer.render('text');
  const isFaulty = ({ file, line }) => faultyLines(bug).some((each) => each.file === file && each.line === line);
  if (process.env.SHOW) console.log(`${bug.id}: ${bug.summary}\n${text}`);
  rows.push([
    bug.id,
    {
      'in the story': answer.story?.some(isFaulty) ?? false,
      'in the slice': answer.lines.some(isFaulty),
      lines: answer.lines.length,
      rows: text.trimEnd().split('\n').length,
    },
  ]);
}
const column = (name) => rows.map(([, row]) => row[name]);
const total = (name) => column(name).filter(Boolean).length;
table([
  ...rows,
  [
    'all',
    {
      'in the story': total('in the story'),
      'in the slice': total('in the slice'),
      lines: median(column('lines')),
      rows: median(column('rows')),
    },
  ],
]);
