import { count, shellWord } from '../../base/text.ts';
import { leadsOutside } from '../../base/text-file.ts';
import { type Context, findTarget, loadContext } from '../../context/files.ts';
import type { Delivery } from '../../envelope/delivery.ts';
import { loadEnvelope } from '../../envelope/load-envelope.ts';
import type { Envelope } from '../../envelope/render-envelope.ts';
import { withPending } from '../../lessons/find.ts';
import { teamFolders } from '../../lessons/folders.ts';
import type { Lesson } from '../../lessons/lesson.ts';
import { loadScores, type Scores } from '../../lessons/scores.ts';
import { findStale, type Staleness } from '../../lessons/stale.ts';
import { loadLessons } from '../../lessons/store.ts';
import { displayPath } from '../../project/display-path.ts';
import type { Project } from '../../project/project.ts';
import type { Settings } from '../../project/settings-schema.ts';
import { type Finding, fault, found, warning } from './finding.ts';

// The checks that are cheap enough for `status` to make too.

export interface Inventory {
  context: Context;
  lessons: Lesson[];
  active: Lesson[];
  stale: Staleness;
  scores: Scores;
  envelope: Envelope;
}

/** Every token is paid for in every session, and a model follows a few rules better than many. */
const ADVISED_TOKENS = 2_500;

export async function takeInventory(project: Project, settings: Settings, delivery: Delivery): Promise<Inventory> {
  const context = loadContext(project);
  const lessons = withPending(project, loadLessons(project), context.files);
  const active = lessons.filter(({ status }) => status === 'active');
  const stale = await findStale(project, active);
  const envelope = await loadEnvelope(project, settings, delivery, 'session');
  return { context, lessons, active, stale, scores: loadScores(project), envelope };
}

export function contextFindings({ context }: Inventory): Finding[] {
  return context.problems.map(({ name, loaded, problem }) =>
    (loaded ? warning : fault)(`${name}${loaded ? ':' : ' is not loaded:'} ${problem}.`, `Edit .clawlike/context/${name}.`),
  );
}

export function lessonFindings(project: Project, { context, lessons, active, stale, scores }: Inventory): Finding[] {
  const names = context.files.map(({ name }) => name);
  const linkedOut = [project.context, ...teamFolders(project), project.sessions].filter((folder) =>
    leadsOutside(folder, project.boundary),
  );
  return [
    ...linkedOut.map((folder) =>
      fault(
        `${displayPath(project, folder)} is not read: it is a symlink that leaves the repository.`,
        'Replace it with a real folder.',
      ),
    ),
    ...lessons.flatMap(({ path, problems }) =>
      problems.map((problem) => fault(`${displayPath(project, path)}: ${problem}.`, 'Edit the file.')),
    ),
    ...active.flatMap(({ id, target }) =>
      found(
        target &&
          !findTarget(names, target) &&
          fault(`${id} targets ${target}, which is not loaded.`, `Use "clawlike edit ${shellWord(id)} --target FILE".`),
        Object.hasOwn(stale, id) &&
          warning(
            `${id} is possibly stale: ${stale[id]}.`,
            `Confirm it with "clawlike accept ${shellWord(id)}" or, if the file has gone, edit it with --cite FILE. Or forget it.`,
          ),
        scores.get(id)?.maturity === 'deprecated' &&
          warning(`${id} is deprecated: it has misled or been overridden.`, 'Edit or forget it.'),
      ),
    ),
  ];
}

export function envelopeFindings({ envelope }: Inventory): Finding[] {
  const largest = Object.entries(envelope.layerTokens)
    .filter(([, tokens]) => tokens > 0)
    .sort(([, a], [, b]) => b - a)
    .slice(0, 2)
    .map(([name, tokens]) => `${name}, ${count(tokens, 'token')}`);
  return found(
    ...envelope.cuts.map(({ name, lines, lessons }) =>
      fault(`${name}: ${count(lines + lessons, 'line')} cut to fit CLAWLIKE_MAX_TOKENS.`, 'Shorten it, or raise the cap.'),
    ),
    envelope.tokens > ADVISED_TOKENS &&
      warning(
        `The envelope is over ${count(ADVISED_TOKENS, 'token')}.`,
        `Less is followed better: trim the largest files (${largest.join('; ')}).`,
      ),
  );
}
