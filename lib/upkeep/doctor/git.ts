import { join } from 'node:path';
import { findProgram } from '../../base/child.ts';
import { listFolder, stat } from '../../base/files.ts';
import { count } from '../../base/text.ts';
import { findIgnored } from '../../git/git.ts';
import { SIDE_REF } from '../../git/side-ref.ts';
import { displayPath } from '../../project/display-path.ts';
import type { Project } from '../../project/project.ts';
import type { Settings } from '../../project/settings-schema.ts';
import { reconcileSessions } from '../../recording/restore.ts';
import { removedSessions } from '../../sessions/flags.ts';
import { listRecorded } from '../../sessions/recorded.ts';
import { isExposed, listSessionFiles, prepareFolder } from '../../sessions/store.ts';
import { gatherGit, gatherSharing } from '../git-report.ts';
import { type Checked, type Finding, fault, found, warning } from './finding.ts';

/** `vendored` are the folders of runtimes that the team gets with the repository. */
export async function checkGit(project: Project, settings: Settings, vendored: string[]): Promise<Checked> {
  if (project.repository && !findProgram('git'))
    return {
      detail: 'not found',
      findings: [fault('git is not on PATH, so nothing is committed.', 'Install it, or add it to PATH.')],
    };
  const report = await gatherGit(project, settings);
  if (!report) return { detail: 'not in use; memory is kept as files only', findings: [] };
  const sharing = await gatherSharing(project, settings);
  const shared = ['.clawlike/context/', '.clawlike/lessons/', ...vendored.map((folder) => `${folder}/`)];
  const ignored = await findIgnored(project.root, shared);
  const findings = found(
    report.conflicts > 0 &&
      warning(
        `${count(report.conflicts, 'lesson was', 'lessons were')} changed both here and by a teammate.`,
        '"clawlike publish --dry-run" shows which.',
      ),
    report.obstacle &&
      report.lessons !== 'side' &&
      warning(`Lessons cannot be committed now: ${report.obstacle}.`, 'They wait until that has passed.'),
    report.owedCommits > 0 &&
      !report.obstacle &&
      warning(`${count(report.owedCommits, 'commit is', 'commits are')} waiting.`, 'Run "clawlike sync".'),
    ignored.length > 0 &&
      warning(`Git ignores ${ignored.join(' and ')}, so teammates do not get them.`, 'If they should, change your .gitignore.'),
    report.sessions !== 'branch' && exposedSessions(project),
    await missingSessions(project, settings),
    sharing && !sharing.remote && fault('Sharing is on, but there is no remote.', 'Add one, or set "git.remote".'),
    ...(sharing?.trouble ?? []).map((trouble) => warning(`Sharing: ${trouble}.`, 'Remove the cause, then run "clawlike sync".')),
  );
  const facts = [report.branch && `on ${report.branch}`, `sessions: ${report.sessions}`, `sharing ${sharing ? 'on' : 'off'}`];
  return { detail: facts.filter(Boolean).join('; '), findings };
}

function exposedSessions(project: Project): Finding | undefined {
  const folder = displayPath(project, project.sessions);
  if (isExposed(project.sessions))
    return warning(
      `${folder}/.gitignore does not hide conversations, so they are kept in the clone's store.`,
      'End it with a line "*".',
    );
  if (listFolder(project.sessions, '.md').length === 0 || stat(join(project.sessions, '.gitignore'))) return undefined;
  return fault(`${folder} has no .gitignore, so "git add" would pick up conversations.`, 'Put one there that holds "*".', {
    does: `write ${folder}/.gitignore`,
    run: () => prepareFolder(project.sessions),
  });
}

async function missingSessions(project: Project, settings: Settings): Promise<Finding | undefined> {
  const recorded = await listRecorded(project);
  const accounted = new Set([...listSessionFiles(project).map(({ id }) => id), ...removedSessions(project)]);
  const missing = [...recorded.keys()].filter((id) => !accounted.has(id)).length;
  if (missing === 0) return undefined;
  return fault(`${count(missing, 'session')} on ${SIDE_REF} cannot be searched, having no file.`, 'Run "clawlike sync".', {
    does: `restore ${count(missing, 'session file')}`,
    run: () => reconcileSessions(project, settings),
  });
}
