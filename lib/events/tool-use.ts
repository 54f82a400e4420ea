import { refreshRules } from '../envelope/refresh-rules.ts';
import type { GuardMatch } from '../guards/find-guards.ts';
import { findGuards } from '../guards/find-guards.ts';
import { readCall } from '../guards/match.ts';
import type { Action } from '../lessons/lesson.ts';
import type { Staleness } from '../lessons/stale.ts';
import { findStaleInHook } from '../lessons/stale.ts';
import { AT_A_TIME, askReason, denialReason, warningText } from '../recall/for-model.ts';
import { loadIndex } from '../recall/load-index.ts';
import { claimShowing, showingKey } from '../recall/shown.ts';
import type { Handler } from './handle.ts';
import { joinTexts } from './handle.ts';

type Render = (matches: GuardMatch[], stale: Staleness) => string;

export const onToolUse: Handler<'tool-use'> = async (event, { project, settings, transcripts, attempt, injected }) => {
  const { session, agent, cwd = project.workFolder } = event;
  const calls = event.uses.map((use) => readCall(use, use.cwd ?? cwd, [project.workFolder, project.root]));
  const matches = findGuards(loadIndex(project, 'quick'), ...calls);
  const withAction = (action: Action): GuardMatch[] => matches.filter(({ lesson }) => lesson.action === action);
  const say = async (action: Action, shown: GuardMatch[], render: Render): Promise<string | undefined> =>
    shown.length > 0 ? injected(action, shown, render(shown, await findStaleInHook(project, shown))) : undefined;

  const denial = await say('deny', withAction('deny').slice(0, AT_A_TIME), denialReason);
  if (denial) return { stop: { action: 'deny', reason: denial } };

  // A warning past the first few is not used up, and comes with the next call that matches it.
  const warnings: GuardMatch[] = [];
  for (const match of withAction('warn')) {
    if (warnings.length < AT_A_TIME && claimShowing(project, session.id, showingKey('warn', match.lesson, agent)))
      warnings.push(match);
  }
  const warning = await say('warn', warnings, warningText);
  const question = await say('ask', withAction('ask').slice(0, AT_A_TIME), askReason);
  // The reason for an `ask` is shown to the user alone, so the model gets it as context.
  if (question) return { stop: { action: 'ask', reason: question }, context: joinTexts(question, warning) };

  const rules = agent ? undefined : await attempt(() => refreshRules(project, settings, transcripts, event));
  return { context: joinTexts(warning, rules && injected('refresh', [], rules)) };
};
