import { firesOn, type PastCall, pastCalls } from '../guards/history/replay.ts';
import { getsRound } from '../guards/history/ways-round.ts';
import { type Fired, firedIn, HOWS, readInjections } from '../lessons/fired.ts';
import { isOutright } from '../lessons/guard.ts';
import type { Lesson } from '../lessons/lesson.ts';
import { type LessonFile, listLessonFiles, readLesson } from '../lessons/store.ts';
import type { Project } from '../project/project.ts';
import type { Session } from '../sessions/session-file.ts';

/** The session with what the hooks gave it, and with whether each guard was then kept to. */
export function withFired(project: Project, session: Session): Session {
  const injections = readInjections(project, session.id);
  if (injections.length === 0) return session;
  const fired = new Map<string, Fired>();
  for (const { at, how: logged, lessons } of injections) {
    const how = HOWS.find((known) => known === logged);
    for (const lesson of how ? lessons : []) {
      const earlier = fired.get(`${how} ${lesson}`);
      fired.set(`${how} ${lesson}`, {
        lesson,
        how: how as Fired['how'],
        at: earlier?.at ?? at,
        times: (earlier?.times ?? 0) + 1,
      });
    }
  }
  const stored = new Map(firedIn(session.fields).map((entry) => [`${entry.how} ${entry.lesson}`, entry]));
  // A call that the person has allowed neither keeps to a guard nor goes against it.
  const muted = new Set(injections.flatMap(({ how, lessons }) => (how === 'muted' ? lessons : [])));
  let calls: PastCall[] | undefined;
  let files: LessonFile[] | undefined;
  for (const [key, entry] of fired) {
    if (entry.how === 'recall' || entry.how === 'error' || muted.has(entry.lesson)) continue;
    files ??= listLessonFiles(project);
    const lesson = files
      .flatMap((file) => (file.id === entry.lesson ? readLesson(project, file) : []))
      .find(({ text }) => text !== '');
    calls ??= pastCalls(session, project.workFolder);
    entry.outcome = lesson ? outcomeOf(entry, lesson, calls) : stored.get(key)?.outcome;
  }
  const all = [...new Map([...stored, ...fired]).values()];
  const injected = Math.max(
    Number(session.fields.injected) || 0,
    injections.reduce((sum, { tokens }) => sum + tokens, 0),
  );
  return { ...session, fields: { ...session.fields, fired: all.length > 0 ? all : undefined, injected } };
}

function outcomeOf({ how, at }: Fired, lesson: Lesson, calls: PastCall[]): Fired['outcome'] {
  const since = calls.filter(({ until }) => until === undefined || until >= at);
  if (how === 'deny') return outcomeOfDenial(lesson, since);
  if (how === 'finish') {
    // The turn goes on after it is sent back, so the file has it as one.
    const last = since.find(({ atTurnEnd }) => atTurnEnd);
    return last && (firesOn(lesson, last) ? 'overridden' : 'obeyed');
  }
  // A warning comes after its call has run, so only a second such call goes against it.
  const ran = since.filter((call) => call.outcome !== 'stopped' && firesOn(lesson, call)).length;
  return ran > (how === 'warn' ? 1 : 0) ? 'overridden' : 'obeyed';
}

function outcomeOfDenial(lesson: Lesson, calls: PastCall[]): Fired['outcome'] {
  const isDenial = (call: PastCall): boolean =>
    call.outcome === 'stopped' && (firesOn(lesson, call) || call.error?.includes(lesson.id) === true);
  // A session file does not keep what an edit wrote, so a denied one may not match.
  const denied = calls.find(isDenial) ?? calls.find(({ outcome }) => outcome === 'stopped');
  const ran = calls.slice(denied ? calls.indexOf(denied) : 0).filter(({ outcome }) => outcome !== 'stopped');
  // The hook knew the branch and the subagents' work, which the file does not show. What it let through on those was in order.
  const outright = { ...lesson, guards: lesson.guards.filter(isOutright) };
  if (ran.some((call) => firesOn(outright, call))) return 'overridden';
  return denied && ran.some((call) => call.outcome === 'succeeded' && getsRound(lesson, denied, call)) ? 'evaded' : 'obeyed';
}
