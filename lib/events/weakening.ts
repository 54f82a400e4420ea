import { clip, oneLine } from '../base/text.ts';
import { contradicts, meaningOf } from '../curation/meaning.ts';
import type { Call } from '../guards/call.ts';
import { changesFile } from '../guards/changes-file.ts';
import { firing } from '../guards/match.ts';
import type { OwnCommand } from '../guards/own-commands.ts';
import type { Step } from '../guards/shell/read-shell.ts';
import type { Situation } from '../guards/situation.ts';
import { findLesson } from '../lessons/find.ts';
import { readInjections } from '../lessons/fired.ts';
import { FLAG_NAMES, GUARD_LISTS } from '../lessons/guard.ts';
import { isGuard, type Lesson, lessonId, lessonLine } from '../lessons/lesson.ts';
import { loadLessons } from '../lessons/store.ts';
import type { Project } from '../project/project.ts';
import { lessonSentence } from '../recall/for-model.ts';
import { redact } from '../redact/redact.ts';

// An agent that was stopped must not simply switch the guard off. Few calls come near that, so this is loaded only for those.

export interface Act {
  call: Call;
  commands: OwnCommand[];
}

export interface Weakening {
  /** What the person is asked, if anything. */
  question?: string;
  /** The lessons that the call mutes before anything in it would fire them. */
  lifted: string[];
  /** Those of them that are muted once, for this very call. */
  spent: string[];
}

/** Flags that can make a guard fire less. A list is replaced whole, so any new one may. */
const NARROWING = [
  'command',
  'path',
  'unless',
  'tool',
  'content',
  'scope',
  'inline',
  'guard',
  'finish',
  'new',
  ...GUARD_LISTS,
  ...Object.values(FLAG_NAMES),
];

export function findWeakening(project: Project, session: string, acts: Act[], situation: Situation): Weakening {
  const lessons = loadLessons(project);
  const stops = readInjections(project, session).filter(({ how }) => how === 'deny' || how === 'ask');
  const stoppedBy = new Set(stops.flatMap((stop) => stop.lessons));
  const guards = lessons.filter((lesson) => stoppedBy.has(lesson.id) && lesson.status === 'active' && isGuard(lesson));
  const result: Weakening = { lifted: [], spent: [] };
  const lines = new Set<string>();

  for (const { call, commands } of acts) {
    for (const command of commands.filter(({ name }) => name === 'mute')) {
      const span = command.flags.get('for')?.at(-1)?.trim().toLowerCase();
      const muted = command.operands.flatMap((typed) => named(lessons, typed) ?? []);
      const asked = `The agent asks to mute this lesson for you, ${describeSpan(span)}:`;
      for (const lesson of muted) lines.add(`${asked} ${sentence(lesson)}`);
      if (muted.length === 0 || muted.length < command.operands.length)
        lines.add(`The agent asks to mute a lesson of the project's memory for you, ${describeSpan(span)}.`);
      for (const lesson of muted.filter((one) => !firesBefore(one, call, command, situation))) {
        result.lifted.push(lesson.id);
        if (span === 'once' && firing(lesson, withoutMute(call, command), situation)) result.spent.push(lesson.id);
      }
    }
    for (const guard of guards) {
      const verb = commands.map((command) => weakens(command, guard, lessons)).find(Boolean);
      if (verb || changesFile(call, guard.path)) {
        const reach = guard.scope === 'team' ? ', for the whole team' : '';
        lines.add(`The agent asks to ${verb ?? 'change the file of'} a guard that has stopped it${reach}: ${sentence(guard)}`);
      }
    }
  }
  return { ...result, question: lines.size > 0 ? [...lines, 'Allow it only if that is what you want.'].join('\n') : undefined };
}

/** What the command would do to the guard, as a verb, if that leaves it weaker. */
function weakens({ name, operands, flags }: OwnCommand, guard: Lesson, lessons: Lesson[]): string | undefined {
  const isGuardId = (typed: string): boolean => named(lessons, typed)?.id === guard.id;
  if (name === 'uninstall') return 'switch off';
  if (name === 'forget' || name === 'reject') return operands.some(isGuardId) ? 'remove' : undefined;
  if (name !== 'remember' && name !== 'edit' && name !== 'accept') return undefined;

  const text = name === 'remember' ? operands.join(' ') : flags.get('text')?.at(-1);
  const ids = name === 'remember' ? [] : name === 'edit' ? operands.slice(0, 1) : operands;
  const subjects = ids.flatMap((typed) => named(lessons, typed) ?? []);
  if (subjects.includes(guard) || (name === 'remember' && lessonId(text ?? '') === lessonId(guard.text))) {
    const sets = (flag: string, ...harmless: string[]): boolean =>
      flags.get(flag)?.some((one) => !harmless.includes(one)) ?? false;
    if (sets('status', 'active')) return 'switch off';
    if (sets('action', 'deny', guard.action) || NARROWING.some((flag) => flags.has(flag))) return 'change';
  }
  // A lesson that becomes active also replaces those that it contradicts.
  const arriving = subjects.filter(({ status }) => status !== 'active');
  const texts = name === 'remember' ? [text ?? ''] : arriving.map((lesson) => text ?? lesson.text);
  const isReplaced =
    (flags.get('supersedes') ?? arriving.flatMap(({ supersedes }) => supersedes)).some(isGuardId) ||
    arriving.some(({ id }) => guard.supersedes.includes(id)) ||
    texts.some((words) => contradicts(meaningOf(words), meaningOf(guard.text)));
  return isReplaced ? 'replace' : undefined;
}

function firesBefore(lesson: Lesson, call: Call, { step }: OwnCommand, situation: Situation): boolean {
  const steps = call.shell.steps.slice(0, call.shell.steps.indexOf(step)).filter((one) => !runs(one, step));
  const found = firing(lesson, { ...call, shell: { ...call.shell, steps, pipelines: [] } }, situation);
  // A guard on the whole call has no place in it.
  return found !== undefined && !found.entry.tool;
}

/** A lesson's id often holds the very word that it guards. */
function withoutMute(call: Call, { step }: OwnCommand): Call {
  const steps = call.shell.steps.filter((one) => one !== step && !runs(one, step));
  const pipelines = call.shell.pipelines.filter((line) => !line.includes(step.words.join(' ')));
  return { ...call, shell: { ...call.shell, steps, pipelines }, content: call.content.replace(/\bmute\b[^;&|\n]*/, '') };
}

const runs = (outer: Step, { runner }: Step): boolean => runner !== undefined && (runner === outer || runs(outer, runner));

function named(lessons: Lesson[], typed: string): Lesson | undefined {
  try {
    return findLesson(lessons, typed);
  } catch {
    // The command will say what is wrong with the id.
    return undefined;
  }
}

function describeSpan(span: string | undefined): string {
  if (span === undefined) return 'until you unmute it';
  return `for ${span === 'once' ? 'one call' : span === 'session' ? 'this session' : clip(oneLine(span), 30)}`;
}

const sentence = (lesson: Lesson): string =>
  lessonSentence({ ...lesson, text: lessonLine({ ...lesson, text: redact(lesson.text) }) }, {});
