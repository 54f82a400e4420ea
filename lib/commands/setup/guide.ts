import { failure } from '../../base/errors.ts';
import { count } from '../../base/text.ts';
import { STARTER_FILES } from '../../context/files.ts';
import { InitJson } from '../../memory/json/setup.ts';
import type { LearnReport } from '../../memory/learn.ts';
import type { EnforcePlan } from '../../memory/lessons/enforce.ts';
import { type Actor, type Memory, memoryOf } from '../../memory/open.ts';
import { findUncommitted, type InitChoices, type Initialised, initMemory } from '../../memory/setup/install.ts';
import { has, recommend, type Step, withSteps } from '../../memory/setup/recommend.ts';
import { countHoldings } from '../../memory/setup/status.ts';
import { askYesOrNo } from '../confirm.ts';
import { fitted } from '../fit.ts';
import { describeLearned, learnWithProgress } from '../learn/learn.ts';
import { type Line, type OutputOptions, printLines, printResult, warn, whileShowing } from '../print.ts';
import { previewWithProgress, runEnforce } from '../teach/enforce.ts';
import { enforceJson, previewLines } from '../teach/enforce-text.ts';
import { describeHosts, describeStep, describeStorage, gitAdd, initJson } from './init-text.ts';

export interface InitOptions extends InitChoices, OutputOptions {
  yes?: boolean;
}

/** Every question comes before the first write, so that giving up half way changes nothing. Says whether all went well. */
export async function runGuide(actor: Actor, options: InitOptions): Promise<boolean> {
  const say = (lines: Line[]): void => printLines(options.json ? [] : lines.map(fitted));
  const cwd = process.cwd();
  const planned = await whileShowing('Looking at this project', () => initMemory(cwd, actor, { ...options, dryRun: true }));
  const steps = await recommend(planned, options);
  // The agents decide which models are called, and a file of theirs that cannot be merged into is refused before any question.
  const all = await initMemory(cwd, actor, { ...withSteps(planned, options, steps, steps), dryRun: true });
  say([
    `The memory of ${planned.project.root} is kept in:`,
    ...describeStorage(all, has(steps, 'lessons')),
    warnOfSubfolder(planned, options),
  ]);

  const taken: Step[] = [];
  for (const [index, step] of steps.entries()) {
    say(describeStep(step, index + 1, steps.length));
    if (options.yes || (await agrees())) taken.push(step);
  }
  if (options.dryRun) {
    printResult(options, InitJson, { ...initJson(all), steps }, () => ['', 'Nothing was changed.']);
    return true;
  }

  const done = await whileShowing('Setting up', () => initMemory(cwd, actor, withSteps(planned, options, steps, taken)));
  say(['', ...describeHosts(done)]);
  const memory = memoryOf(done.project, cwd, actor);
  const past = has(taken, 'history') ? await learnWithProgress(memory, [], {}) : undefined;
  const failures = past?.learned?.failures ?? [];
  failures.forEach(warn);
  if (past) say(['', ...describeLearned(past, actor, {})]);
  const rules = has(taken, 'rules') ? await offerGuards(memory, options, say) : undefined;

  const toCommit = await findUncommitted(done.project, cwd);
  const learned = past && { sessions: past.plan.picked.length, candidates: candidatesOf(past), failures };
  printResult(options, InitJson, { ...initJson(done), toCommit, steps: taken, learned, rules: rules && enforceJson(rules) }, () =>
    describeGains(memory, done, rules?.offers.length ?? 0, toCommit),
  );
  return done.host?.state !== 'failed' && failures.length === 0;
}

/** A first `init` makes the memory where it runs, which is easily not where it was meant. */
function warnOfSubfolder({ project: { root, repository }, created }: Initialised, { here }: InitOptions): Line {
  const isUnmeant = repository && root !== repository.top && created.length === STARTER_FILES.length && !here;
  return isUnmeant && `It covers this folder only. For the whole repository, run "clawlike init" in ${repository.top} instead.`;
}

async function agrees(): Promise<boolean> {
  const answer = await askYesOrNo('     Do that?', true);
  if (answer === undefined) throw failure('Nothing was changed.');
  return answer;
}

const candidatesOf = ({ learned }: LearnReport): number =>
  learned?.lessons.filter(({ status }) => status === 'candidate').length ?? 0;

/** A wrong guard is worse than none, so `--yes` shows them and accepts none. Returns those that are still on offer. */
async function offerGuards(memory: Memory, { yes }: InitOptions, say: (lines: Line[]) => void): Promise<EnforcePlan | undefined> {
  if (!yes) {
    process.stderr.write('\n');
    await runEnforce(memory, [], {});
    return undefined;
  }
  const plan = await previewWithProgress(memory, [], {});
  say(['', ...previewLines(memory, plan, {})]);
  return plan;
}

function describeGains(memory: Memory, { host }: Initialised, onOffer: number, toCommit: string[]): Line[] {
  const { guards, lessons, candidates, sessions, unpublished } = countHoldings(memory);
  const isOn = !host || host.commands.length === 0;
  const next = [
    toCommit.length > 0 && `  Commit the set-up, for your team:  ${gitAdd(toCommit)}`,
    onOffer > 0 && `  Accept the guards above:           clawlike enforce`,
    candidates > 0 && `  Judge the candidates:              clawlike review`,
    unpublished > 0 && `  Offer the lessons to your team:    clawlike publish --pr`,
  ].filter(Boolean);
  return [
    '',
    fitted(
      `Memory is set up. ${isOn ? 'From your next session on' : 'Once the plugin is installed'}, correct the agent once and it remembers.`,
    ),
    guards > 0 && `  ${count(guards, 'rule is', 'rules are')} checked before the agent acts.`,
    onOffer > 0 && `  ${count(onOffer, guards > 0 ? 'more rule' : 'rule')} can be checked before the agent acts.`,
    lessons > guards && `  ${count(lessons - guards, 'lesson is', 'lessons are')} given to it as text.`,
    candidates > 0 && `  ${count(candidates, 'candidate waits', 'candidates wait')} for you.`,
    sessions > 0 && `  ${count(sessions, 'session')} can be searched.`,
    ...(next.length > 0 ? ['', 'Next:', ...next] : []),
  ];
}
