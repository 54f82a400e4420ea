import { Command } from 'commander';
import { failure } from '../../base/errors.ts';
import { count, unique } from '../../base/text.ts';
import { listRefSessions, SIDE_REF } from '../../git/side-ref.ts';
import { isRunByAgent } from '../../hosts/claude/environment.ts';
import { type Project, requireProject } from '../../project/project.ts';
import { loadSettings } from '../../project/settings.ts';
import { findSession } from '../../sessions/find.ts';
import { listFlagged } from '../../sessions/flags.ts';
import { listSessionFiles, type SessionFile } from '../../sessions/store.ts';
import { type Purge, purgeSession } from '../../upkeep/purge.ts';
import { confirm } from '../confirm.ts';
import { dryRunOption, jsonOption, type OutputOptions, print } from '../print.ts';

const BEYOND_REACH =
  "It cannot take back what other clones have already fetched, or what a git host keeps of replaced commits. Claude Code's own transcript stays too. If the session held a secret, revoke that secret.";

export const command = new Command('purge')
  .summary('erase a session for good')
  .description(
    `Erase a session from the files, the search index, and the local and shared histories. It does not come back.\n${BEYOND_REACH}\n\n  clawlike purge 44ded0a8`,
  )
  .argument('<session>', 'its id, or the start of it')
  .option('-y, --yes', 'do not ask')
  .addOption(dryRunOption())
  .addOption(jsonOption())
  .action(async (typed: string, options: OutputOptions & { yes?: boolean; dryRun?: boolean }) => {
    const project = requireProject();
    const { id, teammates } = await locate(project, typed);
    if (options.dryRun) return print(options, { session: id, purged: false }, () => [`Would purge session ${id}.`, BEYOND_REACH]);
    if (!options.yes && (isRunByAgent() || !(await confirm(`${BEYOND_REACH}\nPurge session ${id}? This cannot be undone.`)))) {
      throw failure('Nothing was purged. Answer yes, or pass --yes.');
    }
    const result = await purgeSession(project, loadSettings(project), id);
    print(options, { session: id, purged: true, ...result }, () => [
      `Purged session ${id} from the files and the index${result.refs.length > 0 ? `, and from the history of ${result.refs.join(' and ')}` : ''}.`,
      teammates && "It is a teammate's, and stays on their remote branch until they purge it.",
      ...describeRest(result),
      BEYOND_REACH,
    ]);
    if (result.remote === 'waiting') process.exitCode = 1;
  });

/** A session that was cleaned, or whose purge was cut short, has no file and is still in git. */
async function locate(project: Project, typed: string): Promise<Pick<SessionFile, 'id' | 'teammates'>> {
  try {
    return findSession(project, typed);
  } catch (error) {
    const recorded = project.repository ? (await listRefSessions(project.repository, SIDE_REF)).keys() : [];
    const [id, another] = unique([
      ...recorded,
      ...listFlagged(project, 'purged'),
      ...listSessionFiles(project).map((file) => file.id),
    ]).filter((known) => typed !== '' && known.startsWith(typed));
    if (id === undefined || another !== undefined) throw error;
    return { id };
  }
}

function describeRest({ remote, onBranch, uncommitted, objectsLeft, lessons }: Purge): (string | false)[] {
  return [
    remote === 'replaced' && "This clone's branch on the remote was replaced by one without it.",
    remote === 'waiting' &&
      'The remote may still have it, as the push failed ("clawlike status" says why). Run "clawlike sync" to try again.',
    onBranch && 'Commits on your own branches still hold it. clawlike never rewrites those; git-filter-repo can.',
    uncommitted !== undefined && `Its deletion is not committed: ${uncommitted}.`,
    objectsLeft > 0 &&
      `Git still stores ${count(objectsLeft, 'version')} of it, among objects of yours. "git gc --prune=now" drops those that nothing refers to.`,
    lessons.length > 0 && `These lessons came from it, and keep their quotes: ${lessons.join(', ')}.`,
  ];
}
