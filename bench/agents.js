// How many calls of the MCP tools it takes until an answer shows a faulty line of a real bug. The calls are those that
// the server's instructions give, with no model to choose them. Usage: node bench/agents.js [PATTERN]
import path from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { faultyLines, median, realBugs, round, table } from './support.js';

const CLI = path.join(import.meta.dirname, '../dist/cli/main.js');

const rows = [];
for (const bug of realBugs('modern.json')) {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: bug.cwd, env: process.env }),
  );
  const isFaulty = ({ file, line }) => faultyLines(bug).some((each) => each.file === file && each.line === line);
  const row = { calls: Infinity, by: '', seconds: 0, rows: 0 };
  let story = [];
  for (const [i, name] of ['locate', 'slice', 'why', 'why'].entries()) {
    const given = { locate: { command: bug.command }, slice: {}, why: { entry: story.length } }[name];
    const started = performance.now();
    const { content, structuredContent } = await client.callTool({ name, arguments: given }, { timeout: 600_000 });
    row.seconds = round(row.seconds + (performance.now() - started) / 1000);
    row.rows = Math.max(row.rows, content[0].text.split('\n').length);
    story = structuredContent?.story ?? [];
    // Only the first three suspects come with their evidence.
    if (![...story, ...(structuredContent?.suspects?.slice(0, 3) ?? [])].some(isFaulty)) continue;
    Object.assign(row, { calls: i + 1, by: name });
    break;
  }
  await client.close();
  rows.push([bug.id, row]);
}
table(rows);
const all = rows.map(([, row]) => row);
console.log([1, 2, 3, 4].map((n) => `within ${n}: ${all.filter(({ calls }) => calls <= n).length}`).join(', '));
console.log(`median: ${median(all.map(({ seconds }) => seconds))} s, and ${median(all.map((each) => each.rows))} rows`);
