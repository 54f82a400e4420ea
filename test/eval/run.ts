// Scores the classifier with the configured provider, or with provider `none` built-in extraction. See docs/learning.md.

import { scaffold } from '../../lib/context/scaffold.ts';
import { curate } from '../../lib/curation/curator.ts';
import { classify, pickWindow } from '../../lib/learning/classifier.ts';
import { findQuote } from '../../lib/learning/evidence.ts';
import { extractLessons } from '../../lib/learning/extract/extract.ts';
import { loadKnowledge } from '../../lib/learning/submit.ts';
import type { LessonContent } from '../../lib/lessons/lesson.ts';
import { modelName } from '../../lib/model/ask.ts';
import { describeProject } from '../../lib/project/project.ts';
import { loadSettings } from '../../lib/project/settings.ts';
import { emptySession, type Turn } from '../../lib/sessions/session-file.ts';
import { escapeProse } from '../../lib/sessions/turn-body.ts';
import { scratchFolder } from '../support/scratch.ts';
import { CASES, type Case } from './cases.ts';

interface Result extends Case {
  group: string;
  candidates: string[];
}

// The day's budget and any pause are kept in the cache, and the user's own stay as they are.
process.env.XDG_CACHE_HOME = scratchFolder();
const root = scratchFolder();
const project = describeProject(root, root, undefined);
scaffold(project, false);

const cases = Object.entries(CASES).flatMap(([group, list]) => list.map((one) => ({ ...one, group })));
const settings = { ...loadSettings(undefined), dailyCalls: cases.length };
// The user's global lessons would make some cases known already.
const memory = { files: loadKnowledge(project).files, lessons: [] };

async function propose({ agent, user }: Case): Promise<LessonContent[]> {
  const turn = (role: Turn['role'], text: string): Turn => ({ role, at: '', body: escapeProse(text) });
  const turns = [...(agent ? [turn('assistant', agent)] : []), turn('user', user)];
  if (settings.provider === 'none') return extractLessons(project, { ...emptySession('case'), turns }, 0);
  const answer = await classify(project, settings, pickWindow(turns, 0, turns.length), memory);
  if (!answer.ok) throw new Error(`Nothing was scored, as ${answer.message}.`);
  return answer.value.filter(({ source }) => findQuote(turns, source.quote ?? '', 'user'));
}

const isFound = ({ lesson, candidates }: Result): boolean => candidates.some((text) => lesson?.test(text));
const isRight = (result: Result): boolean => (result.lesson ? isFound(result) : result.candidates.length === 0);
const share = (part: number, whole: number): string =>
  `${part} of ${whole}${whole > 0 ? ` (${Math.round((100 * part) / whole)}%)` : ''}`;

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
  ];
}

async function main(): Promise<void> {
  const model = modelName(settings);
  const subject = model ? `${model} (provider ${settings.provider}), with one call each` : 'built-in extraction';
  console.log(`Scoring ${cases.length} model-labelled cases: ${subject}.\n`);
  const results: Result[] = [];
  for (const one of cases) {
    const verdicts = curate(await propose(one), memory);
    results.push({ ...one, candidates: verdicts.flatMap(({ outcome, lesson }) => (outcome === 'candidate' ? lesson.text : [])) });
  }
  console.log(report(results).join('\n'));
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
