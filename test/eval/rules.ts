import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { compileRule } from '../../lib/guards/compile/compile.ts';
import { describeTriggers } from '../../lib/guards/describe.ts';
import { compileDrafts, draftChecks, RULES_IN_A_CALL, tryDraft } from '../../lib/learning/write-guards.ts';
import { newLesson, renderLesson } from '../../lib/lessons/lesson.ts';
import { readRules, replayRule } from '../support/guards.ts';
import { memory, PACKAGE } from '../support/sandbox.ts';
import { answered, project, settings, share, subject } from './setting.ts';

/** As `enforce` does it. `own` counts the guards that the model got right at its first try, with no help from the grammar. */
async function compileAll(texts) {
  if (settings.provider === 'none') return { compiled: texts.map(compileRule) };
  const [compiled, drafts] = [[], []];
  for (let start = 0; start < texts.length; start += RULES_IN_A_CALL) {
    const batch = answered(await draftChecks(project, settings, texts.slice(start, start + RULES_IN_A_CALL)));
    drafts.push(...batch);
    compiled.push(...(await compileDrafts(project, settings, batch)));
  }
  return { compiled, own: drafts.filter((draft) => tryDraft(draft).guards.length > 0).length };
}

/** A rule holds when its guard stops all of its violations, and none of its fine scenarios. */
export async function scoreRules(file = join(PACKAGE, 'test/fixtures/rules/rules-dev.jsonl')) {
  const rules = readRules(file);
  const { compiled, own } = await compileAll(rules.map(({ text }) => text));
  const endings = [];
  const box = await memory({ after: (end) => endings.push(end) });
  const folder = join(box.repo, '.git/clawlike/lessons');
  const [lines, tally] = [[], { held: 0, stopped: 0 }];
  for (const [number, rule] of rules.entries()) {
    const lesson = newLesson({ text: rule.text, guards: compiled[number].guards });
    rmSync(folder, { recursive: true, force: true });
    box.write(join(folder, `rule-${number}.md`), renderLesson(lesson));
    const { missed, stopped } = await replayRule(box, rule);
    tally.stopped += stopped.length;
    if (missed.length + stopped.length === 0) tally.held += Number(rule.kind !== 'none');
    else
      lines.push(
        `${stopped.length > 0 ? 'wrong ' : 'missed'}  ${JSON.stringify(rule.text)}: ${describeTriggers(lesson) || 'no guard'}`,
      );
  }
  for (const end of endings) await end();
  return [
    `Guards for ${rules.length} model-labelled rules: ${subject('the grammar')}.`,
    ...lines,
    ...(own === undefined ? [] : [`guards of the model's that passed their examples at once: ${own}`]),
    `checkable rules that hold: ${share(tally.held, rules.filter(({ kind }) => kind !== 'none').length)}`,
    `fine scenarios stopped: ${share(tally.stopped, rules.flatMap(({ fine = [] }) => fine).length)}`,
  ];
}
