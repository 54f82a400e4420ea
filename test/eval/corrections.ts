import { curate } from '../../lib/curation/curator.ts';
import { tryExample } from '../../lib/guards/examples.ts';
import { classify, pickWindow } from '../../lib/learning/classifier.ts';
import { quotedFrom } from '../../lib/learning/evidence.ts';
import { extractLessons } from '../../lib/learning/extract/extract.ts';
import { loadKnowledge } from '../../lib/learning/submit.ts';
import type { LessonContent } from '../../lib/lessons/lesson.ts';
import { emptySession, type Turn } from '../../lib/sessions/session-file.ts';
import { escapeProse } from '../../lib/sessions/turn-body.ts';
import { calls } from '../support/learning.ts';
import { CASES, type Case } from './cases.ts';
import { answered, project, settings, share, subject } from './setting.ts';

interface Result extends Case {
  group: string;
  candidates: string[];
  isGuarded: boolean;
}

const cases = Object.entries(CASES).flatMap(([group, list]) => list.map((one) => ({ ...one, group })));
// The user's global lessons would make some cases known already.
const memory = { files: loadKnowledge(project).files, lessons: [] };

async function propose({ agent, call, rejected, user }: Case): Promise<LessonContent[]> {
  const turn = (role: Turn['role'], text: string): Turn => ({ role, at: '', body: escapeProse(text) });
  const turns = [...(agent ? [turn('assistant', agent)] : call ? [calls({ run: call, rejected })] : []), turn('user', user)];
  const session = { ...emptySession('case'), turns };
  if (settings.provider === 'none') return extractLessons(project, session, 0);
  const answer = await classify(project, settings, pickWindow(turns, 0, turns.length), memory);
  return answered(answer).flatMap((lesson) => quotedFrom(project, session, turns, lesson, 'user') ?? []);
}

const isFound = ({ lesson, candidates }: Result): boolean => candidates.some((text) => lesson?.test(text));
const isRight = (result: Result): boolean => (result.lesson ? isFound(result) : result.candidates.length === 0);

function report(results: Result[]): string[] {
  const found = results.filter(isFound).length;
  return [
    ...results
      .filter((result) => !isRight(result))
      .map(({ user, candidates }) =>
        candidates.length > 0 ? `wrong   ${JSON.stringify(user)}: ${candidates.join(' | ')}` : `missed  ${JSON.stringify(user)}`,
      ),
    '',
    ...Object.keys(CASES).map((name) => {
      const group = results.filter((result) => result.group === name);
      return `${name}: ${share(group.filter(isRight).length, group.length)} right`;
    }),
    '',
    `precision: ${share(found, results.filter(({ candidates }) => candidates.length > 0).length)}`,
    `recall: ${share(found, results.filter(({ lesson }) => lesson).length)}`,
    `guards that stop the call and spare its neighbour: ${share(results.filter(({ isGuarded }) => isGuarded).length, results.filter(({ spares }) => spares).length)}`,
  ];
}

export async function scoreCorrections(): Promise<string[]> {
  const results: Result[] = [];
  for (const one of cases) {
    const verdicts = curate(await propose(one), memory);
    const lessons = verdicts.flatMap(({ outcome, lesson }) => (outcome === 'candidate' ? lesson : []));
    const isGuarded = lessons.some((lesson) => one.spares && tryExample(lesson, one.call) && !tryExample(lesson, one.spares));
    results.push({ ...one, candidates: lessons.map(({ text }) => text), isGuarded });
  }
  return [`Lessons from ${cases.length} model-labelled turns: ${subject('built-in extraction')}.`, ...report(results)];
}
