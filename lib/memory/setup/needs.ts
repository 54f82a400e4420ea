import { count } from '../../base/text.ts';
import type { Finding } from '../../upkeep/doctor/finding.ts';
import { NEEDS, type Need } from '../lessons/review-entries.ts';
import type { StatusReport } from './status.ts';

/** Something that waits for the user. */
export interface Wanted {
  name: string;
  problem: string;
  command: string | null;
}

const TO_REVIEW: Record<Need, [one: string, several: string]> = {
  candidate: ['candidate waits for a decision', 'candidates wait for a decision'],
  contradiction: ['lesson contradicts another', 'lessons contradict one another'],
  duplicate: ['guard repeats another', 'guards repeat others'],
  stale: ['lesson may be out of date', 'lessons may be out of date'],
  narrowing: ['guard keeps being muted', 'guards keep being muted'],
};

/** The most pressing first. `switches` say why the hooks are off. */
export function findNeeds(
  report: Omit<StatusReport, 'needs'>,
  switches: Finding[],
  isUnserved: boolean,
  toReview: Need[],
): Wanted[] {
  const { git, queue, warnings, sharing, model, otherModels } = report;
  const amount = (need: Need): number => toReview.filter((one) => one === need).length;
  const need = (name: string, problem: string | false | null | undefined, command: string | null = null): Wanted[] =>
    problem ? [{ name, problem, command }] : [];
  const some = (number: number = 0, ...words: [string, string]): string | false => number > 0 && `${count(number, ...words)}.`;
  // In `commit` mode they travel with the user's own branch.
  const unpublished = git?.lessons === 'side' ? git.unpublished : 0;
  return [
    ...switches.flatMap(({ problem, remedy }) => need('off', `${problem} ${remedy}`)),
    ...need('off', isUnserved && switches.length === 0 && 'The plugin is not installed in this clone.', 'clawlike init'),
    ...need(
      'conflict',
      some(git?.conflicts, "lesson is in conflict with a teammate's", "lessons are in conflict with teammates'"),
      'clawlike publish --dry-run',
    ),
    ...NEEDS.flatMap((name) => need(name, some(amount(name), ...TO_REVIEW[name]), 'clawlike review')),
    ...need(
      'unpublished',
      some(unpublished, 'change to the lessons is not published', 'changes to the lessons are not published'),
      'clawlike publish --pr',
    ),
    ...need(
      'uncommitted',
      some(git?.uncommitted.length, 'file of the memory is not committed', 'files of the memory are not committed'),
      'git add .clawlike',
    ),
    ...need('queue', !queue.workerRunning && some(queue.jobs, 'job waits to be run', 'jobs wait to be run'), 'clawlike sync'),
    ...[model, ...otherModels].flatMap(({ provider, pausedBecause }) =>
      need('model', pausedBecause && `Calls through ${provider} are paused: ${pausedBecause}`),
    ),
    ...(sharing?.trouble ?? []).flatMap((trouble) => need('sharing', `Sharing has stopped: ${trouble}`, 'clawlike sync')),
    ...need('warning', some(warnings.length, 'warning is listed below', 'warnings are listed below')),
  ];
}
