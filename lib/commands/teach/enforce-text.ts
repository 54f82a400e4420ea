import type * as z from 'zod/mini';
import { clip, count, inWords, oneLine, unique } from '../../base/text.ts';
import { describeTriggers } from '../../guards/describe.ts';
import type { EnforceJson } from '../../memory/json/lessons.ts';
import type { Enforced, EnforcePlan, Offer } from '../../memory/lessons/enforce.ts';
import type { Memory } from '../../memory/open.ts';
import { displayPath } from '../../project/display-path.ts';
import type { Line } from '../print.ts';

const quoted = (text: string): string => clip(oneLine(text), 160);

export function previewLines({ project }: Memory, plan: EnforcePlan, { verbose }: { verbose?: boolean }): Line[] {
  const { offers, outdated, words, enforced, passedOver, files, unasked, history } = plan;
  const number = (index: number): string => `${index + 1}.`.padStart(`${offers.length + outdated.length}`.length + 2);
  const indent = ' '.repeat(number(0).length + 1);
  const listed = words.filter(({ why, rule }) => why || (verbose && !rule.describes));
  const rest = [
    enforced > 0 && `${count(enforced, 'rule has its', 'rules have their')} guard already.`,
    passedOver > 0 && `You passed over ${passedOver}, which --all offers again.`,
    words.length > 0 &&
      `${count(words.length, 'other statement stays', 'other statements stay')} words, which nothing enforces${verbose ? '' : ' (--verbose lists the rules)'}.`,
  ].filter(Boolean);
  return [
    headline(plan),
    ...offers.flatMap((offer, index) => [
      '',
      `${number(index)} ${history.sessions > 0 ? `${timesBroken(offer)}: ` : ''}${quoted(offer.rule.text)}`,
      `${indent}${describeTriggers(offer.lesson)}  (${offer.rule.place}${offer.lesson.scope === 'team' ? '' : `, ${offer.lesson.scope}`})`,
      ...offer.backtest.examples
        .slice(-1)
        .map(({ at, subject }) => `${indent}last on ${at.slice(0, 10)}: ${clip(oneLine(subject), 90)}`),
    ]),
    ...outdated.flatMap((lesson, index) => [
      '',
      `${number(offers.length + index)} Retire, since its line has gone: ${quoted(lesson.text)}`,
      `${indent}${describeTriggers(lesson)}  (${lesson.cites[0]})`,
    ]),
    offers.length + outdated.length > 0 && '',
    rest.length > 0 && rest.join(' '),
    ...listed.map(
      ({ rule, why }) => `  ${rule.place}: ${clip(oneLine(rule.text), 100)}${why ? ` (no guard, since ${why})` : ''}`,
    ),
    ...files.map(({ path, fault, note }) => (fault ?? note) && `${displayPath(project, path)} was not read: ${fault ?? note}.`),
    unasked && `The grammar read ${count(unasked.rules, 'rule')} in the model's place: ${unasked.why}. A later run asks again.`,
  ];
}

function headline({ offers, files, words, enforced, passedOver, history }: EnforcePlan): string {
  if (offers.length === 0)
    return words.length + enforced + passedOver > 0 || files.some(({ fault }) => fault)
      ? 'No new rule can be checked.'
      : 'No rules were found. Write one in CLAUDE.md or AGENTS.md, name a file, or use "clawlike remember --guard".';
  const broken = offers.filter(({ backtest }) => backtest.fired > 0);
  const times = broken.reduce((sum, { backtest }) => sum + backtest.fired, 0);
  const checkable = `${count(offers.length, 'rule')} can be checked.`;
  if (history.sessions === 0) return `${checkable} There are no past sessions to try them on; "clawlike learn" reads them.`;
  const past = `In ${count(history.sessions, 'past session')}`;
  return broken.length > 0
    ? `${checkable} ${past} the agent broke ${broken.length} of them, ${count(times, 'time')} in all.`
    : `${checkable} ${past} none was seen broken.`;
}

/** Sessions keep no written text, and no call stands for the end of a turn. */
function timesBroken({ backtest, lesson }: Offer): string {
  if (backtest.fired > 0) return `Broken ${count(backtest.fired, 'time')}`;
  return backtest.partial || lesson.guards.every(({ finish }) => finish) ? 'Past sessions cannot show' : 'Not broken';
}

export function outcomeLines({ guards, retired }: Enforced): Line[] {
  const all = [...guards, ...retired];
  if (all.length === 0) return ['Nothing was changed.'];
  const commits = all.filter(({ commit }) => commit.state === 'committed').length;
  const reasons = unique(all.flatMap(({ commit }) => (commit.state === 'left' ? commit.reason : [])));
  const done = [
    guards.length > 0 && `now enforces ${count(guards.length, 'rule')}`,
    retired.length > 0 && `has retired ${count(retired.length, 'guard')}`,
  ];
  return [
    `clawlike ${inWords(done.filter((part) => typeof part === 'string'))}.`,
    commits > 0 && `  Committed on this branch, in ${count(commits, 'commit')}.`,
    reasons.length > 0 && `  Not committed: ${reasons.join('; ')}.`,
    all.some(({ waits }) => waits) && '  In force on every branch here. To offer them to the team: clawlike publish',
    guards[0] && '  Try one with "clawlike check COMMAND". To take one back: clawlike forget ID',
  ];
}

export function enforceJson(plan: EnforcePlan, done?: Enforced): z.input<typeof EnforceJson> {
  const { offers, outdated, words, enforced, passedOver, files, asked, unasked, history } = plan;
  const has = (decisions: Enforced['guards'] | undefined, id: string): boolean =>
    decisions?.some(({ lesson }) => lesson.id === id) ?? false;
  return {
    dryRun: !done,
    sessions: history.sessions,
    guards: offers.map(({ rule, lesson, backtest }) => ({
      ...lesson,
      place: rule.place,
      sentence: describeTriggers(lesson),
      backtest,
      accepted: has(done?.guards, lesson.id),
    })),
    outdated: outdated.map(({ id, text, cites }) => ({ id, text, place: cites[0] ?? '', retired: has(done?.retired, id) })),
    words: words.map(({ rule, why }) => ({ ...rule, why })),
    enforced,
    passedOver,
    files: files.map((file) => ({ ...file, rules: file.rules.length })),
    model: { asked, unasked: unasked?.rules ?? 0, why: unasked?.why },
  };
}
