import { findProgram, runChild } from '../../base/child.ts';
import { failure } from '../../base/errors.ts';
import { clip, count, oneLine } from '../../base/text.ts';
import { inert } from '../../curation/commit-message.ts';
import { describeBacktest, describeTriggers } from '../../guards/describe.ts';
import { backtest, loadPastCalls, RECENT_SESSIONS } from '../../guards/history/backtest.ts';
import { isGuard } from '../../lessons/lesson.ts';
import type { Project } from '../../project/project.ts';
import { redact } from '../../redact/redact.ts';
import type { Item } from './items.ts';
import type { Style } from './message.ts';
import { subjectOf } from './message.ts';

export interface PullRequest {
  base: string;
  head: string;
  title: string;
  body: string;
}

/** GitHub takes 65,536 characters. */
const MAX_BODY_BYTES = 60_000;
const HEADINGS = { learn: 'New', edit: 'Changed', forget: 'Forgotten' };
const INTRODUCTION = `These lessons were taught to a coding agent. Once this is merged, everybody's agent gets them.
To change a lesson, edit its file on this branch. To turn it down, delete the file.`;

export function describePullRequest(project: Project, style: Style, items: Item[]): Pick<PullRequest, 'title' | 'body'> {
  const isChecked = ({ change, lesson }: Item): boolean => change !== 'forget' && lesson.status === 'active' && isGuard(lesson);
  const past = items.some(isChecked) ? loadPastCalls(project, RECENT_SESSIONS) : undefined;
  const sections = items.map((item) => {
    const { id, memory, change, lesson, quote } = item;
    // A backtest's examples stay out: they are commands from sessions that nobody has agreed to share.
    const facts = [
      lesson.text,
      '',
      memory !== '' && `For: ${memory}`,
      change !== 'forget' && lesson.status !== 'active' && `Status: ${lesson.status}`,
      change !== 'forget' && `Guard: ${describeTriggers(lesson) || 'none'}`,
      past && isChecked(item) && `Backtest: ${describeBacktest(backtest(lesson, past))}`,
      quote && `In their words: "${oneLine(quote)}"`,
      `Id: ${id}`,
    ];
    return `### ${HEADINGS[change]}\n\n${fenced(facts.filter((fact) => typeof fact === 'string'))}`;
  });
  let bytes = 0;
  const fitting = sections.filter((section) => {
    bytes += Buffer.byteLength(section) + 2;
    return bytes < MAX_BODY_BYTES;
  });
  const rest =
    fitting.length < items.length ? [`And ${count(items.length - fitting.length, 'more lesson')}, in the commits.`] : [];
  const [only] = items;
  const many = `${style.prefix === '' ? 'Update' : `${style.prefix}update`} ${count(items.length, 'lesson')} for the coding agents`;
  return {
    title: only && items.length === 1 ? subjectOf(style, only.change, only.lesson.text) : many,
    body: [INTRODUCTION, ...fitting, ...rest].join('\n\n'),
  };
}

/** In a code block nothing is a mention, a link, an image or HTML. A squash may make this text a commit's message. */
function fenced(paragraphs: string[]): string {
  const lines = paragraphs.flatMap((paragraph) => redact(paragraph).split('\n').map(inert));
  const text = lines.flatMap((line) => line.match(/\S.{0,89}(?= |$)|\S+/g) ?? ['']).join('\n');
  const fence = '`'.repeat(Math.max(2, ...Array.from(text.matchAll(/`+/g), ([run]) => run.length)) + 1);
  return `${fence}text\n${text}\n${fence}`;
}

/** Opens it, or rewrites the text of the one that is open. Returns its address. */
export async function openPullRequest(cwd: string, { base, head, title, body }: PullRequest, timeoutMs: number): Promise<string> {
  const byHand = `open the pull request from ${head} to ${base} yourself`;
  const gh = findProgram('gh');
  if (!gh)
    throw failure(
      `The branch is pushed, but "gh" is not on PATH. Install GitHub's command line and run this again, or ${byHand}.`,
    );
  const options = { cwd, timeoutMs, env: { ...process.env, GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1' } };
  let result = await runChild(gh, ['pr', 'create', '--base', base, '--head', head, '--title', title, '--body', body], options);
  const open = /already exists:?\s*(\S*)/.exec(result.stderr);
  if (result.code !== 0 && open) result = await runChild(gh, ['pr', 'edit', head, '--title', title, '--body', body], options);
  if (result.code === 0) return oneLine(result.stdout.trim().split('\n').at(-1) || open?.[1] || head);
  const cause = result.timedOut
    ? `did not answer within ${timeoutMs / 1000} s`
    : `said: ${clip(oneLine(redact(result.stderr)), 300)}`;
  throw failure(`The branch is pushed, but gh ${cause.replace(/\.$/, '')}. Run this again once that is mended, or ${byHand}.`);
}
