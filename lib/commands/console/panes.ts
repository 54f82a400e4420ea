import { count, oneLine } from '../../base/text.ts';
import { describeOverlap, describeTriggers } from '../../guards/describe.ts';
import { lessonLine } from '../../lessons/lesson.ts';
import type { Entry } from '../../memory/lessons/review-entries.ts';
import { needOf } from '../../memory/lessons/review-entries.ts';
import { describeStanding } from '../../memory/words/standing.ts';
import { shortSessionId } from '../../sessions/session-ref.ts';
import { isUndecided } from './keys.ts';
import { type RecallScore, type State, selected } from './state.ts';

// The console's words. The screen decides where they go.

/** A label and its text. The lesson itself has no label. */
export type Fact = [label: string, text: string];

const NAMED = 5;

export const HELP: Fact[] = [
  ['↑ ↓ j k', 'move; PgUp, PgDn, g and G go further'],
  ['← → h l', 'change the view: to decide, lessons, retired'],
  ['Tab', 'filter by kind; Shift-Tab filters by scope'],
  ['/', 'search the text, quote, teacher, target, keywords and guard'],
  ['p', 'type a prompt, and see which lessons it would recall'],
  ['Esc', 'clear the search, the filters and the prompt'],
  ['Enter', 'read the whole lesson'],
  [
    'a',
    'accept a candidate, keep a contradicted or stale lesson, or take back a retired one; A takes even a guard that is too broad',
  ],
  ['r', 'reject a candidate, so that it is not proposed again'],
  ['e', 'edit in $VISUAL or $EDITOR'],
  ['t', 'change the target: the context file that it is loaded with'],
  ['s', 'change the scope: personal, team or global'],
  ['Space', 'switch a lesson off or on'],
  ['f', 'forget a lesson, after asking'],
  ['u', 'undo the last decision, then the one before it'],
  ['Ctrl-L', 'read the lessons again'],
  ['q', 'quit'],
];

/** What bears on the decision comes first, since a small screen shows only the start. */
export function factsOf(
  { lesson, score, stale, contradicts, overlaps, oftenMuted, standing }: Entry,
  backtest: string[],
  hit?: RecallScore,
): Fact[] {
  const { source, status, target, kind, scope } = lesson;
  const origin = [
    source.author ?? source.by,
    lesson.created?.slice(0, 10),
    source.session && `session ${shortSessionId(source.session)}`,
  ];
  const record = `${score.score.toFixed(1)}: helped in ${count(score.helpful, 'session')}, did harm in ${score.harmful}`;
  const facts: [string, string | false | undefined][] = [
    ['', lesson.text],
    ...lesson.problems.map((problem): Fact => ['Problem', problem]),
    ['Recalled', hit && `score ${hit.score.toFixed(2)}, for ${hit.because.join(', ')}`],
    ...contradicts
      .slice(0, NAMED)
      .map((other): Fact => [status === 'candidate' ? 'Replaces' : 'Contradicts', `${lessonLine(other, 200)} (${other.scope})`]),
    ['And', contradicts.length > NAMED && `${contradicts.length - NAMED} more; "clawlike review --json" lists them`],
    ...overlaps.slice(0, NAMED).map((overlap): Fact => ['Overlap', describeOverlap(overlap)]),
    ['Muted', oftenMuted > 0 && `${oftenMuted} times, so it may be too wide: e narrows it, and a keeps it as it is`],
    ['Stale', stale],
    ['Quote', source.quote && `"${oneLine(source.quote)}"`],
    ['Source', origin.filter(Boolean).join(', ') || 'not recorded'],
    ['Guard', describeTriggers(lesson)],
    ['Backtest', backtest[0]],
    [
      'Score',
      score.helpful + score.harmful === 0 ? 'none yet' : score.maturity === 'candidate' ? record : `${record}; ${score.maturity}`,
    ],
    ['Target', target ? `${target}, loaded in every session` : 'none, recalled when it is relevant'],
    ['Reason', lesson.reason],
    ['Errors', lesson.errors.join(', ')],
    ['Keywords', [...lesson.keywords, ...lesson.situations].join(', ')],
    ['Cites', lesson.cites.join(', ')],
    ['Past calls', backtest.slice(1).join('\n')],
    ['Git', describeStanding(standing)],
    ['Id', `${lesson.id} (${scope} ${kind}, ${status})`],
  ];
  return facts.filter((fact): fact is Fact => Boolean(fact[1]));
}

/** The keys that matter now, the most useful first. */
export function hintsOf(state: State): string[] {
  const entry = selected(state);
  switch (state.mode.name) {
    case 'search':
      return ['Enter keep', 'Esc clear'];
    case 'prompt':
      return ['Enter recall', 'Esc cancel'];
    case 'forget':
      return ['y forget', 'n keep'];
    case 'choose':
      return [
        '↑↓ move',
        entry && state.mode.field === 'scope' && isUndecided(entry) ? 'Enter accept' : 'Enter choose',
        'Esc cancel',
      ];
    case 'list':
      return [
        ...(entry ? verdictHints(entry) : []),
        'u undo',
        '←→ view',
        '/ search',
        'p prompt',
        'Tab filter',
        't target',
        's scope',
      ];
    default:
      return ['↑↓ scroll', 'Esc back'];
  }
}

function verdictHints(entry: Entry): string[] {
  const need = needOf(entry);
  if (need === 'candidate') return ['a accept', 'r reject', 'e edit'];
  if (need) return [need === 'stale' ? 'a still holds' : 'a keep this one', 'f forget', 'e edit'];
  const { status } = entry.lesson;
  if (status === 'rejected' || status === 'archived') return ['a take back'];
  return [status === 'active' ? 'Space off' : 'Space on', 'f forget', 'e edit'];
}

export function emptyText({ entries, view, recall, query, kind, scope }: State): string {
  if (recall) return 'No lesson would be recalled. Esc goes back.';
  if (entries.length === 0) return 'There are no lessons yet. "clawlike remember TEXT" makes one.';
  if (query || kind || scope) return 'Nothing here matches. Esc clears the filters, and → tries the next view.';
  return view === 'To decide' ? 'Nothing needs a decision. → shows the lessons.' : 'Nothing here.';
}
