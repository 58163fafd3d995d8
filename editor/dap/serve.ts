// The debug adapter, on standard input and output.
import { Conversation, type Subject } from '../../commands/conversation.ts';
import { workingDirectory } from '../../support/paths.ts';
import { Adapter } from './adapter.ts';

export function serve(usual: Subject): void {
  new Adapter(new Conversation({ ...usual, cwd: workingDirectory({}) })).start(process.stdin, process.stdout);
}
