import { signature } from '../base/files.ts';
import { isRunning } from '../base/processes.ts';
import { timestamp } from '../base/text.ts';
import { uptime, waitUntil } from '../base/wait.ts';
import { gitAuthor } from '../git/git.ts';
import { extractLessons } from '../learning/extract/extract.ts';
import { learnFromTurns } from '../learning/learn-turn.ts';
import { coolingLeft, isSameWords, marksPath, readMarks } from '../learning/marks.ts';
import { sessionReader } from '../learning/session-reader.ts';
import { loadSettings } from '../project/settings.ts';
import { loadIndex } from '../recall/load-index.ts';
import { saveTurn } from '../recording/save-turn.ts';
import { redactMessage } from '../redact/redact.ts';
import { hasFlag } from '../sessions/flags.ts';
import { emptySession, type Session, type Turn } from '../sessions/session-file.ts';
import { escapeProse } from '../sessions/turn-body.ts';
import type { Early } from './hand-off.ts';
import type { Workspace } from './workspace.ts';

// Classifies a person's words while the agent works on them, so that the end of the turn finds the answer there. This is no job in the
// queue: if it is cut short, the turn's own job does the same.

/** The host writes a prompt to its transcript once the hook has returned. */
const FLUSH_WAIT_MS = 1_000;
/** A busy host may take this much longer to create the file. */
const FIRST_FLUSH_MS = 10_000;
const LONGEST_COOLDOWN_MS = 15_000;
const LONGEST_DIALOG_MS = 10 * 60_000;
const LOOK_EVERY_MS = 200;

export async function hearEarly(workspace: Workspace, early: Early): Promise<void> {
  const { project, transcripts } = workspace;
  const { session: ref, prompt } = early;
  const settings = loadSettings(project);
  // Among many lessons, the prompt's hook has not looked for an edit in place.
  if (prompt !== undefined) loadIndex(project, 'full');
  const isLearnedFrom = changes(() => signature(marksPath(project, ref.id)));
  if (hasFlag(project, 'purged', ref.id) || (prompt === undefined && !(await isRefused(workspace, early)))) return;

  const cooling = settings.provider === 'none' ? 0 : coolingLeft(readMarks(project, ref.id), settings);
  if (cooling > LONGEST_COOLDOWN_MS || (cooling > 0 && (await waitUntil(isLearnedFrom, cooling + 1, LOOK_EVERY_MS)))) return;

  const hasGrown = changes(() => transcripts.revision(ref)?.position);
  let { session, ahead } = await withPrompt(workspace, early);
  // Which model may read it can hang on what the first reply comes from.
  if (sessionReader(project, settings, session).unread) return;
  if (ahead) {
    if (settings.provider === 'none' && extractLessons(project, session, session.turns.length - 1).length === 0) return;
    if (await waitUntil(hasGrown, FLUSH_WAIT_MS)) ({ session, ahead } = await withPrompt(workspace, early));
  }
  await learnFromTurns(workspace, settings, session, ahead ? 'ahead' : 'turn');
}

function changes<T>(read: () => T): () => boolean {
  const before = read();
  return () => read() !== before;
}

/** The session so far. `ahead` says that the transcript lacks the prompt, which has been put at the end all the same. */
async function withPrompt(
  { project, transcripts }: Workspace,
  { session: ref, prompt, position }: Early,
): Promise<{ session: Session; ahead: boolean }> {
  const saved = (await saveTurn(project, transcripts, ref))?.session;
  const session = saved ?? { ...emptySession(ref.id), fields: { host: ref.host, author: await gitAuthor(project.root) } };
  const turn: Turn = { role: 'user', at: timestamp(), body: escapeProse(redactMessage(prompt ?? '')) };
  const last = session.turns.findLast(({ role }) => role === 'user');
  // The same words may have been said in the turn before.
  const isRecent = last === session.turns.at(-1) || (transcripts.revision(ref)?.position ?? 0) > position;
  const ahead = turn.body !== '' && !(last && isRecent && isSameWords(last.body, turn.body));
  return { session: ahead ? { ...session, turns: [...session.turns, turn] } : session, ahead };
}

/** No event tells of a refusal, so the transcript is watched while the person is being asked. Whether they gave a reason. */
async function isRefused({ transcripts }: Workspace, { session, position, pid }: Early): Promise<boolean> {
  // Until then, what comes may be the last of the calls before.
  const settled = uptime() + FLUSH_WAIT_MS;
  let [read, outcome, hasReason, isAnswered] = [position, '', false, false];
  const look = (): boolean => {
    const end = transcripts.revision(session)?.position ?? 0;
    if (end > read) {
      const reader = transcripts.readLatest(session, read);
      // The turn's own prompt and text may reach the transcript late, so only what follows a result counts.
      for (const event of reader.events((text) => text)) {
        if (event.type === 'result') outcome = event.outcome;
        hasReason ||= event.type === 'prompt' && outcome === 'rejected';
        isAnswered ||= outcome !== '' && event.type !== 'call' && uptime() > settled;
      }
      read = reader.position();
    }
    const hasNoTranscript = end === 0 && uptime() > settled + FIRST_FLUSH_MS;
    return hasReason || isAnswered || hasNoTranscript || (pid !== undefined && !isRunning(pid));
  };
  await waitUntil(look, LONGEST_DIALOG_MS, LOOK_EVERY_MS);
  return hasReason;
}
