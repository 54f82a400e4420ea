import { refreshRules } from '../envelope/refresh-rules.ts';
import { addContext } from '../hosts/claude/output.ts';
import { typedText } from '../hosts/claude/transcript/typed-text.ts';
import { recalledMemory } from '../recall/for-model.ts';
import { loadIndex } from '../recall/load-index.ts';
import { recallForPrompt } from '../recall/recall-for-prompt.ts';
import { claimShowing, contextTest, showingKey } from '../recall/shown.ts';
import { runHook } from './run.ts';

runHook('UserPromptSubmit', async ({ payload, project, settings, position, attempt, injected }) => {
  const session = payload.session_id;
  const recalled = await attempt(async () => {
    // Loaded for a machine prompt too: this is where an edit in place reaches the guards.
    const index = loadIndex(project, 'full');
    const text = typedText(payload.prompt ?? '');
    if (text === '' || text.startsWith('/clawlike-code:')) return undefined;
    const found = await recallForPrompt(project, settings, index, {
      text,
      cwd: payload.cwd ?? project.workFolder,
      isInContext: contextTest(project, session),
    });
    const fresh = found.filter(({ lesson }) => claimShowing(project, session, showingKey('recall', lesson)));
    if (fresh.length === 0) return undefined;
    return injected(
      'recall',
      fresh,
      recalledMemory(
        "From the project's memory, as it may bear on this request:",
        fresh.map(({ line }) => line),
      ),
    );
  });
  const rules = await attempt(() => refreshRules(project, settings, position));
  return addContext('UserPromptSubmit', [recalled, rules && injected('refresh', [], rules)].filter(Boolean).join('\n'));
});
