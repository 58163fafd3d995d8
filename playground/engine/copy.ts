// Stands for runners/rerun/copy.ts. A program can write no file here, so its copy is only its texts.
import type * as Node from '../../runners/rerun/copy.ts';
import { FOLDER } from '../messages.ts';
import { files } from '../node/fs.ts';

export class ProjectCopy implements Pick<Node.ProjectCopy, keyof Node.ProjectCopy> {
  readonly cwd = FOLDER;

  static async of(_: undefined, given: Node.ChangedFile[]): Promise<ProjectCopy> {
    for (const { name, text } of given) files.set(`${FOLDER}/${name}`, new TextEncoder().encode(text));
    return new ProjectCopy();
  }

  async restore(): Promise<void> {}

  enclosure(): object {
    return {};
  }

  async remove(): Promise<void> {
    files.clear();
  }
}
