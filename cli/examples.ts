// What `--help` shows below the options.

type Example = [call: string, purpose: string];

export const EXAMPLES: Record<string, Example[]> = {
  whyslice: [
    ['locate -- npm test', 'a test fails: which lines are behind it?'],
    ['slice --at src/cart.ts:24:total -- npm test', 'a value is wrong: which lines made it?'],
    ['why 3', 'go on from entry 3 of that story, with no run'],
    ["values --at 'src/cart.ts:12:price * count' -- npm test", 'in place of console.log'],
    ['switch -- npm test', 'which branch, taken the other way, makes the test pass?'],
    ['slice --help', 'the options and examples of one command'],
  ],
  locate: [
    ['locate -- npm test', 'rank by coverage, slices, flips and mutants'],
    ['locate --no-rerun -- npx vitest run', 'a quicker answer, which runs no changed code'],
    ['locate -o report.html -- npm test', 'a page to explore; a .sarif file is for code scanning'],
    ['locate --from coverage.json --from junit.xml', 'rank code in any language, from the coverage of each test'],
    ['locate --technique muse --budget 86400 --queue redis://ci.example -- npm test', 'on many machines'],
  ],
  slice: [
    ['slice cart.ts --at cart.ts:24:total', 'the lines that made this value'],
    ['slice -- npm test', 'the lines behind what the failing tests found wrong'],
    ["slice --at src/a.js:70 --where 'parts.length === 0' -- npm test", 'one occurrence of many'],
    ['slice --watch -- npm test', 'the new story after each save'],
    ['slice --last --lines', 'every line of the slice, from the last recording'],
    ['slice --trace t --output TEA --field offer.price', 'from a response in a saved trace'],
    ['slice app.js --why-not app.js:31', 'the condition that kept a line from running'],
    ['slice -o slice.html -- npm test', 'a page to explore; .svg and .dot give a graph'],
  ],
  why: [
    ['why 3', 'the story behind entry 3 of the last story'],
    ['why 3 --lines', 'every line behind it'],
  ],
  values: [
    ["values --at 'lib/parse.js:70:limit + 1' --distinct -- npm test", 'each value once, with the tests that saw it'],
    ["values app.js --at app.js:12:row --where 'row.id > 100'", 'some occurrences, in order'],
    ['values --last --at app.js:14:total', 'from the last recording, with no run'],
  ],
  diff: [
    ['diff -- npm test', 'the first failing test against the nearest passing one'],
    ["diff --test 'no limit' --against 'small limit' -- npm test", 'two tests of your choice'],
    ['diff app.js --at app.js:12:price --occurrence 7 --against 6', 'two occurrences of one value'],
  ],
  switch: [
    ['switch -- npm test', 'search for a critical predicate'],
    ['switch grade.js --expect-output expected.txt', 'for a program that prints the wrong thing'],
    ["switch grade.js --force 'grade.js:6#3=true'", 'run once, with the third evaluation forced'],
    ['switch --interactive -- npm test', 'force outcomes at a prompt'],
  ],
  stack: [
    ['stack crash.log', 'suspects in a log with JavaScript, Python or Java traces'],
    ['stack app.js', 'run it, and follow the value that made it crash'],
  ],
  explore: [
    ['explore', 'start from the examples'],
    ['explore grade.js --expect-output expected.txt', 'edit a copy of your own program'],
    ['explore --export site --lessons course', 'a static site for a class, with your own lessons'],
  ],
  dap: [['dap', 'as the command of a debug adapter, in the settings of an editor']],
  mcp: [
    ['mcp', "as the command of a server, in an agent's settings for the project"],
    ['mcp -- npx vitest run', 'with another test command than `npm test`'],
  ],
  graph: [
    ['graph cart.ts --function total -o total.svg', 'all three graphs of a function'],
    ['graph cart.ts:12 --kind flow', 'the control flow of the function around a line'],
  ],
  evaluate: [
    ['evaluate ranking.json --fault src/cart.ts:12', 'how near the top is this line?'],
    ['evaluate bugs.json -o techniques.svg', 'compare techniques over many bugs'],
  ],
  run: [
    ['run --out app.trace -- node app.js input.txt', 'record once, for `slice --trace app.trace`'],
    ['run --out t --keep-last 200MB -- node server.js', 'keep the latest steps of a server'],
    ['run --analysis first-nan.ts app.js', 'run an analysis of your own'],
  ],
  worker: [
    ['worker --queue redis://ci.example -- npm test', 'with the test command that `locate` has'],
    ['worker --queue rediss://ci.example:6380/2 --jobs 4 -- npm test', 'over TLS, on four cores'],
  ],
  doctor: [['doctor -- npm test', 'when a file seems to be missing from an answer']],
};

export const examplesOf = (command: string): string =>
  `\nExamples:\n${EXAMPLES[command].map(([call, purpose]) => `  # ${purpose}\n  whyslice ${call}`).join('\n\n')}`;
