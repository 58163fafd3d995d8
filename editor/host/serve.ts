// The process behind the VS Code extension. Its questions and its debugging sessions share one conversation, so that
// the debugger steps through the very run that a story is about.
import { Conversation, type Subject } from '../../commands/conversation.ts';
import { getOrInsert } from '../../support/maps.ts';
import { workingDirectory } from '../../support/paths.ts';
import { problemOf } from '../../support/problem.ts';
import { describingProgress } from '../../viz/progress.ts';
import { Adapter } from '../dap/adapter.ts';
import { VERSION, type FromHost, type ToHost } from '../messages.ts';
import { sentenceOf } from '../sentences.ts';
import { Answers, type Asking } from './answers.ts';

const send = (message: FromHost): void => void (process.connected && process.send!(message, () => {}));

export function serve(usual: Subject): void {
  const cwd = workingDirectory({});
  const conversation = new Conversation({ ...usual, cwd });
  const answers = new Answers(conversation, cwd);
  const { adapters, openings } = answers;
  const asked = new Map<number, AbortController>();

  async function ask({ id, method, params }: ToHost & { type: 'ask' }): Promise<void> {
    const { signal } = getOrInsert(asked, id, () => new AbortController());
    const asking: Asking = {
      options: {
        signal,
        onProgress: describingProgress((message) => send({ type: 'progress', id, message })),
        onOutput: (_, text) => send({ type: 'output', text }),
      },
      onPartial: (answer) => send({ type: 'partial', id, answer }),
    };
    try {
      send({ type: 'answer', id, answer: await answers[method](params as never, asking) });
    } catch (error) {
      const problem = problemOf(error);
      send({ type: 'refusal', id, code: problem.code, message: sentenceOf(problem) });
    } finally {
      asked.delete(id);
    }
  }

  function adapterFor(session: string): Adapter {
    const adapter = new Adapter(conversation, openings.get(session));
    adapter.onDidSendMessage((message) => send({ type: 'debug', session, message }));
    return adapter;
  }

  function close(session: string): void {
    adapters.get(session)?.shutdown();
    for (const bySession of [adapters, openings]) bySession.delete(session);
  }

  process.on('message', (message: ToHost) => {
    if (message.type === 'ask') void ask(message);
    else if (message.type === 'cancel') asked.get(message.id)?.abort();
    else if (message.type === 'close') close(message.session);
    else
      getOrInsert(adapters, message.session, () => adapterFor(message.session)).handleMessage(message.message as never);
  });
  process.on('disconnect', () => {
    for (const controller of asked.values()) controller.abort();
    for (const session of [...adapters.keys()]) close(session);
  });
  send({ type: 'ready', version: VERSION });
}
