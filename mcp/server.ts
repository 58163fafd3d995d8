// The Model Context Protocol server, on standard input and output.
import { McpServer, type CallToolResult, type ServerContext } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { Conversation, type Subject } from '../commands/conversation.ts';
import { withoutSecrets } from '../runners/standings.ts';
import { inTurn } from '../support/in-turn.ts';
import { problemOf, type AnyProblem } from '../support/problem.ts';
import { version } from '../support/version.ts';
import { describingProgress } from '../viz/progress.ts';
import { Folder } from './folder.ts';
import { INSTRUCTIONS, TOOLS, type Call, type Tool } from './tools.ts';
import { inArguments, problemFor, sentenceOf } from './wording.ts';

const MOST_WARNINGS = 8;

/** The protocol wants a number that only rises, and the phases each count something else. */
function progressTo({ mcpReq }: ServerContext): Call['onProgress'] {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  return describingProgress((message) => {
    const params = { progressToken, progress: ++progress, message };
    // A client that has left is noticed by the transport.
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
  });
}

const textOf = (...parts: string[]): CallToolResult['content'] => [
  { type: 'text', text: parts.filter(Boolean).join('\n\n') },
];

export function serve(usual: Subject): void {
  const folder = new Folder(process.cwd());
  const conversation = new Conversation({ ...usual, cwd: folder.root });
  const whenFree = inTurn();

  async function answer(tool: Tool, given: Subject, context: ServerContext): Promise<CallToolResult> {
    // A later notice of one kind takes the place of an earlier one.
    const notes = new Map<string, string>();
    let output = '';
    const call: Call = {
      signal: context.mcpReq.signal,
      onProgress: progressTo(context),
      onNotice: ({ code, message }: AnyProblem) => void (code === 'real-effects' || notes.set(code, message)),
      onOutput: (_, text) => (output += withoutSecrets(text, [])),
    };
    const ending = (): string => output && `The command's output ended with:\n${output.trim()}`;
    try {
      call.signal!.throwIfAborted();
      const checked = folder.check(given, conversation.cwdFor(given));
      const { text, data, warnings: all } = await tool.answer(conversation, { ...checked, ...call });
      const warnings = all.slice(0, MOST_WARNINGS).map(problemFor);
      const caveats = [
        ...warnings.map((each) => sentenceOf('warning', each)),
        ...[...notes.values()].map((each) => `note: ${each}`),
      ];
      return {
        content: textOf(caveats.join('\n'), inArguments(text).trimEnd(), ending()),
        structuredContent: { ...data, warnings, notes: [...notes.values()], ...(output && { output }) },
      };
    } catch (error) {
      const problem = problemFor(problemOf(error));
      return { isError: true, content: textOf(sentenceOf(`error (${problem.code})`, problem), ending()) };
    }
  }

  serveStdio(() => {
    const server = new McpServer({ name: 'whyslice', version }, { instructions: INSTRUCTIONS });
    for (const [name, tool] of Object.entries(TOOLS))
      server.registerTool(name, tool, (given, context) => whenFree(() => answer(tool, given, context)));
    return server;
  });
}
