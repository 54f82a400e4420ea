import type { HostFiles } from '../../context/host-files.ts';
import { contradictedBy } from '../../curation/curator.ts';
import { describeOverlap } from '../../guards/describe.ts';
import { type Backtest, backtest, loadPastCalls, type PastCalls, RECENT_SESSIONS } from '../../guards/history/backtest.ts';
import { findOverlaps } from '../../guards/overlaps.ts';
import { loadAllLessons } from '../../lessons/find.ts';
import { type Action, type Lesson, newLesson, withChanges } from '../../lessons/lesson.ts';
import type { Project } from '../../project/project.ts';
import type { Settings } from '../../project/settings-schema.ts';
import { type CompiledRules, type CompileOptions, compileRules } from './compile-rules.ts';
import { confine } from './confine.ts';
import { fileOf, findOutdated } from './outdated.ts';
import { keyOf, loadRecord } from './record.ts';
import { type Rule, type RuleFile, readRuleFiles, rulesOfLessons } from './rules.ts';

export interface EnforceRequest extends CompileOptions {
  files: string[];
  /** In place of the strength of each rule's wording. */
  action?: Action;
}

/** A rule, and the lesson that would enforce it. */
export interface Offer {
  rule: Rule;
  lesson: Lesson;
  backtest: Backtest;
}

export interface EnforcePlan extends Omit<CompiledRules, 'guardsOf'> {
  files: RuleFile[];
  history: PastCalls;
  /** The most often broken first. */
  offers: Offer[];
  /** Guards whose line has gone. */
  outdated: Lesson[];
  /** The rules that stay words. `why` is set where a guard was written, and cannot be used. */
  words: { rule: Rule; why?: string }[];
  /** The rules that have their guard already, and those whose guard was turned down. */
  enforced: number;
  passedOver: number;
}

interface FoundRules extends Pick<EnforcePlan, 'files' | 'outdated' | 'enforced' | 'passedOver'> {
  /** Those that have no guard, and have not been turned down. */
  open: Rule[];
  /** The lessons that are not outdated. */
  current: Lesson[];
}

export async function findRules(project: Project, host: HostFiles, request: EnforceRequest): Promise<FoundRules> {
  const lessons = loadAllLessons(project);
  const files = await readRuleFiles(project, host, request.files);
  const lines = files.flatMap(({ rules }) => rules);
  const outdated = await findOutdated(
    project,
    lessons,
    lines,
    request.files.length > 0 ? files.map(({ path }) => path) : undefined,
  );
  const current = lessons.filter((lesson) => !outdated.includes(lesson));
  const { passedOver } = loadRecord(project);

  const lessonOf = ({ id, line }: Rule): Lesson | undefined =>
    current.find((lesson) => lesson.id === id) ??
    current.find((lesson) => line && lesson.enforces === line.text && fileOf(lesson) === line.file && lesson.status === 'active');
  const standingOf = (rule: Rule): 'open' | 'enforced' | 'passedOver' => {
    const status = rule.line && lessonOf(rule)?.status;
    if (status === 'active') return 'enforced';
    const wasRefused = status === 'rejected' || status === 'disabled' || passedOver.includes(keyOf(rule.text));
    return wasRefused && !request.all ? 'passedOver' : 'open';
  };
  // A line that a lesson repeats is enforced through that lesson.
  const unguarded = rulesOfLessons(lessons).filter(
    ({ id }) => request.files.length === 0 || lines.some((rule) => rule.id === id),
  );
  const rules = [...new Map([...lines.toReversed(), ...unguarded].map((rule) => [rule.id, rule])).values()].reverse();
  const standings = rules.map(standingOf);
  return {
    files,
    outdated,
    current,
    open: rules.filter((_, index) => standings[index] === 'open'),
    enforced: standings.filter((standing) => standing === 'enforced').length,
    passedOver: standings.filter((standing) => standing === 'passedOver').length,
  };
}

export async function planEnforcement(
  project: Project,
  settings: Settings,
  host: HostFiles,
  request: EnforceRequest,
): Promise<EnforcePlan> {
  const { open, current, ...found } = await findRules(project, host, request);
  const { guardsOf, ...calls } = await compileRules(project, settings, open, request);
  const plan: EnforcePlan = { ...found, ...calls, history: loadPastCalls(project, RECENT_SESSIONS), offers: [], words: [] };
  for (const rule of open) {
    const { guards, examples, faults } = confine(guardsOf(rule), rule, project.workFolder);
    if (guards.length === 0) plan.words.push({ rule, why: faults[0] });
    else
      weigh(
        plan,
        rule,
        withChanges(withChanges(rule.lesson ?? lessonFor(rule), { guards, examples }), { action: request.action }),
        current,
      );
  }
  plan.offers.sort((a, b) => b.backtest.fired - a.backtest.fired);
  return plan;
}

function lessonFor({ id, text, place, line }: Rule): Lesson {
  // It is the newest, so that of two guards that are the same it is the repeat.
  const content = newLesson({ text, enforces: line?.text, cites: [place], created: new Date().toISOString() });
  return { ...content, id, scope: line?.isPersonal ? 'personal' : 'team', path: '', problems: [] };
}

/** Offers a guard, unless it repeats one, goes against a lesson, or would have stopped ordinary work. */
function weigh(plan: EnforcePlan, rule: Rule, lesson: Lesson, lessons: Lesson[]): void {
  const others = [...lessons.filter(({ id }) => id !== lesson.id), ...plan.offers.map((offer) => offer.lesson)];
  const overlaps = findOverlaps([...others, lesson], lesson.id);
  const isCovered = overlaps.some(
    ({ kind, lesson: one, other }) =>
      kind === 'repeat' && (lesson.scope !== 'team' || [one, other].every(({ scope }) => scope === 'team')),
  );
  if (isCovered) {
    plan.enforced++;
    return;
  }
  const conflict = overlaps.find(({ kind }) => kind === 'conflict');
  const [rival] = rule.line ? contradictedBy(lesson.text, lessons) : [];
  const tried = backtest(lesson, plan.history);
  const why =
    (rival && `the lesson ${rival.id} says otherwise`) ||
    (conflict && describeOverlap(conflict)) ||
    (tried.tooBroad &&
      lesson.action !== 'warn' &&
      `its guard would have stopped ${Math.ceil(tried.share * 100)}% of such calls that worked`);
  if (why) plan.words.push({ rule, why });
  else plan.offers.push({ rule, lesson, backtest: tried });
}
