import { firesOn, type PastCall, pastCalls } from '../guards/replay.ts';
import { type Fired, firedIn, HOWS, readInjections } from '../lessons/fired.ts';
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

/** A warning comes after its call has run, so only a second such call goes against it. */
function outcomeOf({ how, at }: Fired, lesson: Lesson, calls: PastCall[]): Fired['outcome'] {
  const matching = calls.filter((call) => (call.until === undefined || call.until >= at) && firesOn(lesson, call));
  const since =
    how === 'deny'
      ? matching.slice(
          Math.max(
            0,
            matching.findIndex(({ outcome }) => outcome === 'stopped'),
          ),
        )
      : matching;
  const ran = since.filter(({ outcome }) => outcome !== 'stopped').length;
  return ran > (how === 'warn' ? 1 : 0) ? 'overridden' : 'obeyed';
}
