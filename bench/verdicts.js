// Runs the suites of the real bugs plain and fully traced, and compares their verdicts. Usage: node bench/verdicts.js [ID-PATTERN]
import { CLI } from './subjects.js';
import { realBugs, round, table, timed } from './support.js';

/** The lines of TAP, and of Mocha's and node:test's reporters, that give a verdict or a count; without their times. */
const verdictsIn = ({ stdout, status }) => [
  status,
  ...stdout
    .split('\n')
    .filter((line) =>
      /^\s*((not )?ok |[✓✔✖]|\d+\) |\d+ (passing|failing|pending)|[#ℹ] (tests|pass|fail)|Suites:|Asserts:)/.test(line),
    )
    .map((line) => line.replace(/ # time=.*| \([\d.]+m?s\)/, '')),
];

table(
  realBugs().map(({ id, command, cwd }) => {
    const plain = timed(command, cwd);
    const traced = timed([process.execPath, CLI, 'run', '--strict', '--', ...command], cwd);
    const [expected, actual] = [plain, traced].map(verdictsIn);
    const isSame = expected.length > 1 && expected.toSorted().join('\n') === actual.toSorted().join('\n');
    if (!isSame) process.exitCode = 1;
    return [id, { verdicts: expected.length - 1, isSame, slowdown: round(traced.ms / plain.ms) }];
  }),
);
