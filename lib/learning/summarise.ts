import { count } from '../base/text.ts';
import { withFeedback } from '../lessons/fired.ts';
import type { ModelFailure } from '../model/provider.ts';
import { logInfo } from '../project/log.ts';
import type { Settings } from '../project/settings-schema.ts';
import { updateSession } from '../recording/save.ts';
import type { Session } from '../sessions/session-file.ts';
import { renderSummary } from '../sessions/summary-text.ts';
import { isScriptRun } from '../sessions/turn-marks.ts';
import { digest } from './digest.ts';
import { extractSummary } from './extract/summary.ts';
import { noteRequests } from './recurring.ts';
import { sessionReader } from './session-reader.ts';
import { type Learner, loadKnowledge, submitFromSession, writtenFor } from './submit.ts';

/** The front matter says how many turns the summary covers, and how many a model has digested. */
function needsDigest({ fields, turns }: Session, settings: Settings): boolean {
  // A script can run hundreds of times a day, and would leave no calls for people's sessions.
  if (isScriptRun(turns) && !fields.files && !fields.commits) return false;
  return settings.provider !== 'none' && Number(fields.digested) !== turns.length;
}

/**
 * Puts a summary on top of the session file, and submits what its digest found. If the model fails, the summary is
 * made from the session's own words for now, and the failure is returned.
 */
export async function summarise(
  learner: Learner,
  given: Settings,
  session: Session,
  force: boolean,
): Promise<ModelFailure | undefined> {
  const { project } = learner;
  const settings = sessionReader(project, given, session);
  const turns = session.turns.length;
  // Asked outside the session's lock, so that saving a turn never waits for a model.
  const answer =
    force || needsDigest(session, settings)
      ? await digest(project, settings, session, loadKnowledge(project, await writtenFor(learner, session)))
      : undefined;
  const found = answer?.ok ? answer.value : undefined;
  if (found) {
    const recurring = noteRequests(project, session, found.requests);
    await submitFromSession(learner, settings, session, [...found.proposals, ...recurring], false);
    logInfo(project, 'digest', `session ${session.id}: ${count(found.proposals.length, 'proposal')}`);
  }
  if (found || session.summary === '' || Number(session.fields.summarized) !== turns) {
    const summary = renderSummary(found?.summary.paragraph ? found.summary : extractSummary(session));
    const digested = found && { digested: turns, keywords: found.keywords.length > 0 ? found.keywords : undefined };
    await updateSession(project, session.id, (stored) => ({
      ...stored,
      fields: withFeedback({ ...stored.fields, summarized: turns, ...digested }, found?.feedback ?? []),
      summary,
    }));
  }
  return answer && !answer.ok && answer.kind !== 'off' ? answer : undefined;
}
