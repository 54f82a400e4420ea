import { refreshRules } from '../envelope/refresh-rules.ts';
import { findGuards, type GuardMatch } from '../guards/find-guards.ts';
import { readCall } from '../guards/match.ts';
import { addContext, stopCall } from '../hosts/claude/output.ts';
import { useOfInput } from '../hosts/claude/tools.ts';
import type { Action } from '../lessons/lesson.ts';
import { findStaleInHook, type Staleness } from '../lessons/stale.ts';
import { AT_A_TIME, askReason, denialReason, warningText } from '../recall/for-model.ts';
import { loadIndex } from '../recall/load-index.ts';
import { claimShowing, showingKey } from '../recall/shown.ts';
import { runHook } from './run.ts';

type Render = (hits: GuardMatch[], stale: Staleness) => string;

runHook('PreToolUse', async ({ payload, project, settings, position, attempt, injected }) => {
  const { session_id: session, tool_name: tool, agent_id: agent } = payload;
  if (!tool) return {};
  const call = readCall(useOfInput(tool, payload.tool_input), payload.cwd ?? project.workFolder, [
    project.workFolder,
    project.root,
  ]);
  const hits = findGuards(loadIndex(project, 'quick'), call);
  const withAction = (action: Action): GuardMatch[] => hits.filter(({ lesson }) => lesson.action === action);
  const say = async (action: Action, shown: GuardMatch[], render: Render): Promise<string | undefined> =>
    shown.length > 0 ? injected(action, shown, render(shown, await findStaleInHook(project, shown))) : undefined;

  const denial = await say('deny', withAction('deny').slice(0, AT_A_TIME), denialReason);
  if (denial) return stopCall('deny', denial);

  // A warning past the first few is not used up, and comes with the next call that matches it.
  const warnings: GuardMatch[] = [];
  for (const hit of withAction('warn')) {
    if (warnings.length < AT_A_TIME && claimShowing(project, session, showingKey('warn', hit.lesson, agent))) warnings.push(hit);
  }
  const warning = await say('warn', warnings, warningText);
  const question = await say('ask', withAction('ask').slice(0, AT_A_TIME), askReason);
  // The reason for an `ask` is shown to the user alone, so the model gets it as context.
  if (question) return stopCall('ask', question, [question, warning].filter(Boolean).join('\n'));
  const rules = agent ? undefined : await attempt(() => refreshRules(project, settings, position));
  return addContext('PreToolUse', [warning, rules && injected('refresh', [], rules)].filter(Boolean).join('\n'));
});
