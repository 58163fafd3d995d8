// The commands that speak a protocol. Each loads its protocol's library only when it is run.
import type { Command } from 'commander';
import type { Subject } from '../commands/conversation.ts';
import { demand } from '../support/problem.ts';
import { wholeNumber, withGlobs } from './options.ts';

/** Their flags, and a command after `--`, hold for each request that does not say otherwise. */
export function addServers(cli: Command, command: string[]): void {
  const add = (name: string, description: string, load: () => Promise<{ serve(usual: Subject): void }>): Command =>
    withGlobs(cli.command(name, { hidden: name === 'editor' }))
      .description(description)
      .usage('[options] [-- COMMAND...]')
      .option('--timeout <seconds>', 'kill each command after this long (default: never)', wholeNumber(1))
      .action(async ({ include, exclude, timeout }: Subject) => {
        demand(
          name !== 'editor' || process.connected,
          'Only the VS Code extension starts this',
          'See docs/editors.md.',
        );
        (await load()).serve({ command, include, exclude, timeout });
      });
  add('dap', 'be a debugger that steps backwards, for an editor', () => import('../editor/dap/serve.ts'));
  add('mcp', 'be a Model Context Protocol server, for a coding agent', () => import('../mcp/server.ts'));
  add('editor', 'answer the VS Code extension', () => import('../editor/host/serve.ts'));
}
