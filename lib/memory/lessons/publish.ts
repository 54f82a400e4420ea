import { failure } from '../../base/errors.ts';
import { count } from '../../base/text.ts';
import { publishHere } from '../../sharing/publish/here.ts';
import type { Published, Publishing } from '../../sharing/publish/outcome.ts';
import { publishOnBranch } from '../../sharing/publish/publish.ts';
import type { Memory } from '../open.ts';
import { write } from '../write.ts';

export type { Published, Publishing };

/** Offers the team the decisions that the default branch lacks. */
export function publishLessons(memory: Memory, asked: Publishing): Promise<Published> {
  const { project, settings } = memory;
  if (!project.repository) throw failure('This folder is not in a git repository, so there is nowhere to publish to.', 'refused');
  return write(memory, {
    apply: () =>
      asked.here ? publishHere(project, asked) : publishOnBranch(project, settings, { ...asked, push: asked.push || asked.pr }),
    changed: () => !asked.dryRun,
    notice: ({ lessons, branch, commits, pushed, pullRequest }) => {
      if (commits.length === 0 && !pushed) return undefined;
      const quotes = lessons.filter(({ quote }) => quote).length;
      const what = `${count(lessons.length, 'lesson change')}${quotes > 0 ? `, with ${count(quotes, 'quote')} of yours,` : ''}`;
      return `${pushed ? 'Pushed' : 'Committed'} ${what} on ${branch}.${pullRequest ? ` ${pullRequest}` : ''}`;
    },
  });
}
