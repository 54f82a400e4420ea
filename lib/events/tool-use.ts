import { groupBy } from '../base/group.ts';
import { unique } from '../base/text.ts';
import { refreshRules } from '../envelope/refresh-rules.ts';
import { readCall } from '../guards/call.ts';
import { findOwnCommands } from '../guards/own-commands.ts';
import type { Situation } from '../guards/situation.ts';
import type { HostEvent } from '../hosts/host.ts';
import type { Action, Lesson } from '../lessons/lesson.ts';
import type { Staleness } from '../lessons/stale.ts';
import { findStaleInHook } from '../lessons/stale.ts';
import type { Project } from '../project/project.ts';
import { AT_A_TIME, askReason, denialReason, lessonBullet, recalledMemory, warningText } from '../recall/for-model.ts';
import { loadIndex } from '../recall/load-index.ts';
import { dropSpent, mutesIn, useUp, writeMute } from '../recall/mutes.ts';
import { lessonsAbout } from '../recall/recall-for-call.ts';
import { claimShowing, contextTest, showingKey } from '../recall/shown.ts';
import { readWeights } from '../recall/weights.ts';
import type { EventContext, Handler } from './handle.ts';
import { joinTexts } from './handle.ts';
import { type Judged, judgeCalls, situationAt } from './judge-calls.ts';
import type { Act, Weakening } from './weakening.ts';

type Render = (matches: Judged[], stale: Staleness) => string;

/** hooks/prefilter.awk lets the same through. */
const LESSON_FOLDER = /\.clawlike|clawlike(?:-code)?\/lessons/;

export const onToolUse: Handler<'tool-use'> = async (event, context) => {
  const { project, settings, transcripts, attempt, injected } = context;
  const { session, agent } = event;
  const acts = event.uses.map((use): Act => {
    const call = readCall(use, use.cwd ?? event.cwd ?? project.workFolder, [project.workFolder, project.root]);
    return { call, commands: findOwnCommands(call) };
  });
  const situation = situationAt(project, transcripts, event);
  const weakening = await attempt(() => weakeningBy(acts, situation, event, context));
  const situationOf = (own: Project): Situation => (own === project ? situation : situationAt(own, transcripts, event));
  const [index, calls] = [loadIndex(project, 'quick'), acts.map(({ call }) => call)];
  const found = judgeCalls(project, index, calls, situationOf).map((match) =>
    context.abilities.hidesProgress ? withoutProgress(match) : match,
  );
  const matches = (await attempt(() => applyMutes(found, weakening, event, context))) ?? found;
  const withAction = (action: Action): Judged[] => matches.filter((match) => match.action === action);
  const say = async (action: Action, shown: Judged[], render: Render): Promise<string | undefined> =>
    shown.length > 0
      ? injected(action, shown, render(shown, await findStaleInHook(shown[0]?.project ?? project, shown)))
      : undefined;

  const denial = await say('deny', withAction('deny').slice(0, AT_A_TIME), (shown, stale) =>
    denialReason(shown, stale, withAction('deny'), shown[0]?.project === project ? undefined : shown[0]?.project.workFolder),
  );
  if (denial) return { stop: { action: 'deny', reason: denial } };

  // A warning past the first few is not used up, and comes with the next call that matches it.
  const warnings: Judged[] = [];
  for (const match of withAction('warn')) {
    if (warnings.length < AT_A_TIME && claimShowing(project, session.id, showingKey('warn', match.lesson, agent)))
      warnings.push(match);
  }
  const warning = await say('warn', warnings, warningText);
  const question = await say('ask', withAction('ask').slice(0, AT_A_TIME), askReason);
  const reason = joinTexts(weakening?.question, question);
  // The reason for an `ask` is shown to the user alone, so the model gets a lesson's as context.
  const lessons = withAction('ask').map(({ lesson }) => lesson.id);
  if (reason)
    return {
      stop: { action: 'ask', reason, lessons: weakening?.question ? [] : lessons },
      context: joinTexts(question, warning),
    };

  const rules = agent ? undefined : await attempt(() => refreshRules(project, settings, transcripts, event));
  const about = (): Lesson[] =>
    lessonsAbout(index, calls, situation).filter(({ id }) => !found.some(({ lesson }) => lesson.id === id));
  const recalled = await attempt(() => recall(about(), event, context));
  return { context: joinTexts(warning, recalled, rules && injected('refresh', [], rules)) };
};

/** The agent may have done what the guard asks for, and could then never get past it. */
const withoutProgress = (match: Judged): Judged =>
  match.entry?.needs || match.entry?.unread ? { ...match, action: 'warn' } : match;

/** Once for each agent. Advice that has come with a file's reading is not given again with its writing. */
async function recall(
  about: Lesson[],
  { session, agent }: HostEvent,
  { project, settings, injected }: EventContext,
): Promise<string | undefined> {
  if (about.length === 0) return undefined;
  const [muted, isInContext, weigh] = [
    mutesIn(project, session.id),
    contextTest(project, session.id, agent),
    readWeights(project),
  ];
  const claim = (how: string, lesson: Lesson): boolean => claimShowing(project, session.id, showingKey(how, lesson, agent));
  const shown: { lesson: Lesson }[] = [];
  for (const lesson of about.filter((one) => !muted.has(one.id) && !isInContext(one) && weigh(one) > 0))
    if (shown.length < settings['recall.maxLessons'] && claim('recall', lesson) && claim('warn', lesson)) shown.push({ lesson });
  if (shown.length === 0) return undefined;
  const stale = await findStaleInHook(project, shown);
  const lines = shown.map(({ lesson }) => lessonBullet(lesson, stale));
  return injected('recall', shown, recalledMemory("From the project's memory, as it bears on what you are doing:", lines));
}

function weakeningBy(
  acts: Act[],
  situation: Situation,
  { session }: HostEvent,
  { project }: EventContext,
): Weakening | undefined {
  const comesNear = ({ call, commands }: Act): boolean =>
    commands.length > 0 || LESSON_FOLDER.test([call.command, call.cwd, ...call.paths].join('\n'));
  if (!acts.some(comesNear)) return undefined;
  const { findWeakening }: typeof import('./weakening.ts') = require('./weakening.ts');
  return findWeakening(project, session.id, acts, situation);
}

/** The guards that still fire. A mute for one call is used up only if none of them refuses this one. */
function applyMutes(
  found: Judged[],
  weakening: Weakening | undefined,
  { session }: HostEvent,
  { project, abilities, injected }: EventContext,
): Judged[] {
  const { lifted = [], spent = [], question } = weakening ?? {};
  if (lifted.length > 0) dropSpent(project, session.id);
  if (found.length === 0) return found;
  const owners = new Map(found.map((match) => [match.lesson.id, match.project]));
  const mutes = new Map(unique(owners.values()).flatMap((owner) => [...mutesIn(owner, session.id)]));
  for (;;) {
    const unlifted = found.filter(({ lesson }) => !lifted.includes(lesson.id));
    const firing = unlifted.filter(({ lesson }) => !mutes.has(lesson.id));
    const does = (action: Action): boolean => firing.some((match) => match.action === action);
    if (firing.length === found.length || does('deny') || (!abilities.asks && (question || does('ask')))) return firing;

    const once = unlifted.flatMap(({ lesson }) => mutes.get(lesson.id) ?? []).filter(({ span }) => span === 'once');
    const lost = [...groupBy(once, ({ lesson }) => owners.get(lesson) ?? project)]
      .map(([owner, own]) => useUp(owner, own))
      .find(Boolean);
    if (lost) {
      mutes.delete(lost.lesson);
      continue;
    }
    for (const lesson of spent) writeMute(project, { lesson, span: 'once', session: session.id, spent: true });
    injected(
      'muted',
      found.filter((match) => !firing.includes(match)),
      '',
    );
    return firing;
  }
}
