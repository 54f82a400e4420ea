import { failure } from '../../base/errors.ts';
import { withLock } from '../../base/lock.ts';
import { count, unique } from '../../base/text.ts';
import { editedBytes } from '../../base/text-file.ts';
import { current } from '../../curation/apply-decision.ts';
import { type Recorded, recordChange } from '../../curation/record.ts';
import { latestFirst } from '../../guards/history/backtest.ts';
import { needsReading } from '../../learning/extract/extract.ts';
import { type Finding, LESSONS_IN_A_CALL, writeKeywords } from '../../learning/write-keywords.ts';
import { lessonsLock } from '../../lessons/folders.ts';
import { LESSON_FORMAT, type Lesson, renderLesson } from '../../lessons/lesson.ts';
import { bytesInForce, loadLessons } from '../../lessons/store.ts';
import { modelName } from '../../model/ask.ts';
import { batchesAffordable } from '../../model/budget.ts';
import { type ModelSettings, readerOfAgent } from '../../model/reader.ts';
import type { Project } from '../../project/project.ts';
import { agentOf } from '../../sessions/agent.ts';
import { listSessionFiles, readSessions } from '../../sessions/store.ts';
import { proseOf } from '../../sessions/turn-body.ts';
import type { Memory } from '../open.ts';
import { modelFor } from '../setup/agents.ts';
import { write } from '../write.ts';

export interface KeywordReport extends Partial<Recorded> {
  /** With what they have been given or, in a dry run, as they are. */
  lessons: Lesson[];
  calls: number;
  /** Those that wait for a later run, and why. */
  left: number;
  why?: string;
}

const [MAX_SESSIONS, MAX_REQUESTS] = [30, 80];

/** The lessons that are found by their own words alone. One that is always loaded need not be found. */
const lacksKeywords = ({ status, target, enforces, base, situations, format, problems }: Lesson): boolean =>
  status === 'active' &&
  !target &&
  !enforces &&
  !base &&
  situations.length === 0 &&
  format <= LESSON_FORMAT &&
  problems.length === 0;

/** Has a model write keywords and situations for the lessons that lack them, and records them all as one decision. */
export async function addKeywords(
  memory: Memory,
  dryRun: boolean,
  onProgress: (done: number, all: number) => void,
): Promise<KeywordReport> {
  const { project } = memory;
  const settings = modelFor(memory);
  if (!modelName(settings))
    throw failure(
      'Keywords are written by a model, and the provider is "none". Choose one, or use "clawlike edit ID --keyword WORD".',
    );
  const wanting = loadLessons(project).filter(lacksKeywords);
  const planned = wanting.slice(0, batchesAffordable(settings.dailyCalls, 1) * LESSONS_IN_A_CALL);
  const report: KeywordReport = {
    lessons: planned,
    calls: Math.ceil(planned.length / LESSONS_IN_A_CALL),
    left: wanting.length - planned.length,
  };
  if (report.left > 0) report.why = "one run takes at most half of what is left of today's model calls";
  if (dryRun || planned.length === 0) return report;

  const requests = recentPrompts(memory, settings);
  const found = new Map<Lesson, Finding>();
  for (let start = 0; start < planned.length; start += LESSONS_IN_A_CALL) {
    onProgress(start, planned.length);
    const batch = planned.slice(start, start + LESSONS_IN_A_CALL);
    const answer = await writeKeywords(project, settings, batch, requests);
    if (!answer.ok) {
      Object.assign(report, { calls: start / LESSONS_IN_A_CALL, left: wanting.length - start, why: answer.message });
      break;
    }
    for (const [index, lesson] of batch.entries()) found.set(lesson, answer.value[index] as Finding);
  }
  return write(memory, {
    apply: async () => ({ ...report, ...(await withLock(lessonsLock(project), () => record(project, found))) }),
    changed: ({ lessons }) => lessons.length > 0,
    notice: ({ lessons }) =>
      `The agent ran "clawlike learn --keywords", which gave keywords to ${count(lessons.length, 'lesson')}.`,
  });
}

/** What this person has typed lately, in the sessions that this model may read. */
function recentPrompts({ project, settings }: Memory, { provider }: ModelSettings): string[] {
  const files = latestFirst(listSessionFiles(project).filter(({ teammates }) => !teammates));
  const said = [...readSessions(project, files.slice(0, MAX_SESSIONS))]
    .filter(({ fields }) => readerOfAgent(settings, agentOf(fields)).provider === provider)
    .flatMap(({ turns }) => turns.filter(needsReading).map(proseOf));
  return unique(said.filter((text) => text.length >= 20)).slice(0, MAX_REQUESTS);
}

/** The model has taken its time, so each lesson is read again. The keywords that a person chose stay. */
async function record(
  project: Project,
  found: Map<Lesson, Finding>,
): Promise<Pick<KeywordReport, 'lessons'> & Partial<Recorded>> {
  const lessons = [...found].flatMap(([asked, { keywords, situations }]) => {
    const now = bytesInForce(project, asked.path) && current(project, asked);
    const all = unique([...(now ? now.keywords : []), ...keywords]);
    const gains = now && now.text === asked.text && lacksKeywords(now) && all.length + situations.length > now.keywords.length;
    return gains ? { ...now, keywords: all, situations } : [];
  });
  if (lessons.length === 0) return { lessons };
  const files = new Map(
    lessons.map((lesson) => [lesson.path, editedBytes(bytesInForce(project, lesson.path) as Buffer, () => renderLesson(lesson))]),
  );
  const shared = lessons.filter(({ scope }) => scope === 'team');
  const message = `Edit: Add keywords to ${count(shared.length, 'lesson')}\n`;
  return { lessons, ...(await recordChange(project, { files, message })) };
}
