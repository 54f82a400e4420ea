import { relative, resolve } from 'node:path';
import { realPath, stat } from '../base/files.ts';
import { clip, oneLine, unique } from '../base/text.ts';
import { askGit } from '../git/git.ts';
import type { Commit } from '../git/log.ts';
import { readCommits } from '../git/log.ts';
import type { Provenance } from '../lessons/history/provenance.ts';
import { traceId, traceText } from '../lessons/history/provenance.ts';
import { readTimeline } from '../lessons/history/timeline.ts';
import { findStandings } from '../lessons/standing.ts';
import { loadLessons } from '../lessons/store.ts';
import type { Project } from '../project/project.ts';
import { isAmong } from '../sessions/agent.ts';
import type { Involvement } from '../sessions/blame.ts';
import { sessionsBehind, sessionsEditing } from '../sessions/blame.ts';
import type { Memory } from './open.ts';

/** A lesson or a line with where it came from, the sessions behind a commit or a file, or why there is neither. */
export type Trace = { lessons: Provenance[] } | { sessions: Involvement[] } | { missing: string };

/** `subject` is a lesson's id, some of its text, a commit or a path. With `agents`, only what came from those counts. */
export async function traceSubject(memory: Memory, subject: string, agents?: readonly string[]): Promise<Trace> {
  const traced = await findTrace(memory, subject, agents);
  if (agents && 'missing' in traced && !('missing' in (await findTrace(memory, subject))))
    return {
      missing: `Nothing about "${clip(oneLine(subject), 80)}" comes from ${agents.join(' or ')}. Without --agent there is more.`,
    };
  if (!('lessons' in traced)) return traced;
  const inForce = loadLessons(memory.project);
  const standingOf = findStandings(memory.project, inForce);
  const lessons = traced.lessons.map((one) => {
    const lesson = inForce.find(({ id }) => id === one.id);
    return { ...one, standing: lesson && standingOf(lesson) };
  });
  return { lessons };
}

async function findTrace({ project, cwd }: Memory, subject: string, agents?: readonly string[]): Promise<Trace> {
  const history = await readTimeline(project);
  const path = relative(project.workFolder, realPath(resolve(cwd, subject)));

  const byId = subject === '' ? [] : traceId(project, history, subject.replace(/^(?:.*\/lessons\/)?(.*)\.md$/, '$1'), agents);
  if (byId.some(({ id }) => subject.includes(id ?? ''))) return { lessons: byId };

  const editors = subject === '' ? [] : sessionsEditing(project, path);
  const commit = editors.length > 0 ? undefined : await findCommit(project, subject);
  const sessions = (commit ? await behindCommit(project, commit) : editors).filter(({ entry }) => isAmong(entry.agent, agents));
  if (sessions.length > 0) return { sessions };

  // A commit made outside any session may still have taught something, and a branch's name may be a word of a lesson.
  const taught = history.flatMap((event) => (commit && event.commit === commit.id && event.id ? event.id : []));
  const byCommit = unique(taught).flatMap((id) => traceId(project, history, id, agents));
  const byText =
    commit && /^(?:HEAD|[\da-f]{7,})/.test(subject) ? [] : byId.length > 0 ? byId : traceText(project, history, subject, agents);
  const lessons = byText.length > 0 ? byText : byCommit;
  if (lessons.length > 0) return { lessons };

  const shown = clip(oneLine(subject), 80);
  if (commit || stat(resolve(cwd, subject))) return { missing: `No session at hand ${commit ? 'made' : 'edited'} ${shown}.` };
  return {
    missing: `"${shown}" is no lesson, committed line of a context file, commit or edited file. "clawlike search" looks in the conversations.`,
  };
}

async function findCommit(project: Project, subject: string): Promise<Commit | undefined> {
  if (!project.repository || !/^\w[\w./~^@{}-]*$/.test(subject)) return undefined;
  const id = await askGit(project.workFolder, ['rev-parse', '--quiet', '--verify', `${subject}^{commit}`]);
  const [commit] = id ? await readCommits(project.workFolder, ['--max-count=1', id, '--']) : [];
  return commit;
}

async function behindCommit(project: Project, commit: Commit): Promise<Involvement[]> {
  const paths = commit.changes.slice(0, 100).map(({ path }) => path);
  const [previous] = await readCommits(project.repository?.top ?? project.root, [
    '--max-count=1',
    `${commit.id}^`,
    '--',
    ...paths,
  ]);
  return sessionsBehind(project, commit, previous?.at ?? '');
}
