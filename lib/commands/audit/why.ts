import { relative, resolve } from 'node:path';
import { Command } from 'commander';
import { failure } from '../../base/errors.ts';
import { realPath, stat } from '../../base/files.ts';
import { clip, oneLine, unique } from '../../base/text.ts';
import { askGit } from '../../git/git.ts';
import { type Commit, readCommits } from '../../git/log.ts';
import { type Provenance, traceId, traceText } from '../../lessons/provenance.ts';
import { readTimeline } from '../../lessons/timeline.ts';
import { displayPath, type Project, requireProject } from '../../project/project.ts';
import { type Involvement, sessionsBehind, sessionsEditing } from '../../sessions/blame.ts';
import { cleanedHint } from '../../sessions/find.ts';
import { jsonOption, type OutputOptions, print } from '../print.ts';
import { table } from '../table.ts';
import { eventRow } from './log.ts';

export const command = new Command('why')
  .summary('trace a lesson, a commit or a file to the conversation behind it')
  .description(
    `From a lesson, or a line of a context file, to its commit, the person's own words and the turns around them.
From a commit or a source path, to the sessions that made or edited it.

  clawlike why use-pnpm
  clawlike why "never push to main"
  clawlike why HEAD~2
  clawlike why src/billing.ts`,
  )
  .argument('<subject...>', "a lesson's id, some of its text, a commit or a path")
  .addOption(jsonOption())
  .action(async (words: string[], options: OutputOptions) => {
    const project = requireProject();
    const subject = words.join(' ').trim();
    const history = await readTimeline(project);
    const path = relative(project.workFolder, realPath(resolve(subject)));
    const byId = subject === '' ? [] : traceId(project, history, subject.replace(/^(?:.*\/lessons\/)?(.*)\.md$/, '$1'));
    if (byId.some(({ id }) => subject.includes(id ?? ''))) return printLessons(project, options, byId);

    const editors = subject === '' ? [] : sessionsEditing(project, path);
    const commit = editors.length > 0 ? undefined : await findCommit(project, subject);
    const sessions = commit ? await behindCommit(project, commit) : editors;
    if (sessions.length > 0) return printSessions(project, options, sessions);
    // A commit made outside any session may still have taught something, and a branch's name may be a word of a lesson.
    const taught = history.flatMap((event) => (commit && event.commit === commit.id && event.id ? event.id : []));
    const byCommit = unique(taught).flatMap((id) => traceId(project, history, id));
    const byText =
      commit && /^(?:HEAD|[\da-f]{7,})/.test(subject) ? [] : byId.length > 0 ? byId : traceText(project, history, subject);
    const traced = byText.length > 0 ? byText : byCommit;
    if (traced.length > 0) return printLessons(project, options, traced);

    print(options, [], () => []);
    const shown = clip(oneLine(subject), 80);
    if (commit || stat(resolve(subject))) throw failure(`No session at hand ${commit ? 'made' : 'edited'} ${shown}.`);
    throw failure(
      `"${shown}" is no lesson, committed line of a context file, commit or edited file. "clawlike search" looks in the conversations.`,
    );
  });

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

function printLessons(project: Project, options: OutputOptions, traced: Provenance[]): void {
  const json = traced.map(({ id, text, origin: { teacher, at, commit, quote, session, file }, events, turns, sessionPath }) => {
    return { type: id ? 'lesson' : 'line', id, text, file, teacher, at, commit, quote, session, sessionPath, turns, events };
  });
  const block = ({ text, origin, events, turns, sessionPath }: Provenance, index: number): (string | false)[] => [
    index > 0 && '',
    text,
    origin.quote ? `  ${origin.teacher ?? 'Somebody'} said: "${oneLine(origin.quote)}"` : false,
    ...table(events.map(eventRow), '  '),
    origin.session
      ? `  Session ${oneLine(origin.session)}${sessionPath ? `, in ${displayPath(project, sessionPath)}:` : ` is not in this clone. ${cleanedHint(project, origin.session) ?? 'Its author can share it with "clawlike sync --all".'}`}`
      : false,
    ...table(
      turns.map(({ role, text: said }) => [role === 'user' ? 'User' : 'Agent', said]),
      '    ',
    ),
  ];
  print(options, json, () => traced.flatMap(block));
}

function printSessions(project: Project, options: OutputOptions, sessions: Involvement[]): void {
  const json = sessions.map(({ entry: { id, path, started, author, branch, summary }, how }) => {
    return {
      type: 'session',
      session: id,
      path: displayPath(project, path),
      started,
      author: author ?? null,
      branch: branch ?? null,
      summary,
      how,
    };
  });
  print(options, json, () =>
    json.flatMap(({ session, path, started, author, summary, how }) => [
      oneLine(`${session} on ${started.slice(0, 10) || 'an unknown day'}${author ? `, with ${author},` : ''} ${how}`),
      summary !== '' && `  ${clip(summary, 300)}`,
      `  ${path}`,
    ]),
  );
}
