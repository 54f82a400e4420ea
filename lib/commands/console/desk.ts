import { failure } from '../../base/errors.ts';
import { clip, count, unique } from '../../base/text.ts';
import type { Changes } from '../../curation/decide.ts';
import type { Receipt } from '../../curation/undo.ts';
import { describeBacktest } from '../../guards/describe.ts';
import type { Backtest } from '../../guards/history/backtest.ts';
import { RECENT_SESSIONS } from '../../guards/history/backtest.ts';
import { type Lesson, lessonLine, withChanges } from '../../lessons/lesson.ts';
import { backtester } from '../../memory/guards.ts';
import type { Ask } from '../../memory/lessons/decide.ts';
import { decide, undoDecision } from '../../memory/lessons/decide.ts';
import { listTargets, recallLessons } from '../../memory/lessons/read.ts';
import { loadEntries, repeatedBy } from '../../memory/lessons/review-entries.ts';
import type { Memory } from '../../memory/open.ts';
import { describeCommit } from '../../memory/words/decision.ts';
import { exampleLines } from '../audit/backtest-text.ts';
import { editInEditor } from '../teach/editor.ts';
import type { Choice, Contents, RecallScore } from './state.ts';

/** What the console reads and changes. Each change answers with a sentence that says what happened. */
export class Desk {
  readonly #memory: Memory;
  readonly #done: { id: string; headline: string; receipt: Receipt }[] = [];
  readonly #backtests = new WeakMap<Lesson, string[]>();
  /** What was typed in the editor and then refused. It is opened again, so that no typing is lost. */
  readonly #drafts = new Map<string, Changes>();
  readonly #backtest: (lesson: Lesson) => Backtest | undefined;

  constructor(memory: Memory) {
    this.#memory = memory;
    this.#backtest = backtester(memory, RECENT_SESSIONS);
  }

  /** The decisions that stand, oldest first. */
  get decisions(): string[] {
    return this.#done.map(({ headline }) => headline);
  }

  async load(): Promise<Contents> {
    return { entries: await loadEntries(this.#memory), targets: listTargets(this.#memory) };
  }

  /** The verdict, then examples. It is worked out when a lesson is first looked at. */
  backtest(lesson: Lesson): string[] {
    const known = this.#backtests.get(lesson);
    if (known) return known;
    const result = this.#backtest(lesson);
    if (!result) return [];
    const lines = [`${result.tooBroad ? 'too broad: ' : ''}${describeBacktest(result)}`, ...exampleLines(result, '')];
    this.#backtests.set(lesson, lines);
    return lines;
  }

  async recall(text: string): Promise<RecallScore[]> {
    const hits = await recallLessons(this.#memory, text);
    return hits.map(({ lesson: { id }, score, because }) => ({ id, score, because }));
  }

  async decide(choice: Choice): Promise<string> {
    const { lesson } = choice.entry;
    const [done, ask] = this.#askFor(choice);
    const decision = await decide(this.#memory, ask);
    this.#drafts.delete(lesson.id);
    if (!decision.receipt) return 'Nothing changed.';
    const headline = `${done}: ${lessonLine(decision.lesson, 200)}`;
    this.#done.push({ id: lesson.id, headline, receipt: decision.receipt });

    const replaced = decision.superseded.length > 0 ? `, in place of ${count(decision.superseded.length, 'other')}` : '';
    return `${done} "${lessonLine(decision.lesson, 36).replace(/\.$/, '')}"${replaced}. ${describeCommit(decision.commit)}`.trimEnd();
  }

  /** A decision that cannot be undone is dropped from the list, so that earlier ones can still be reached. */
  async undo(): Promise<{ id: string; said: string }> {
    const last = this.#done.pop();
    if (!last) throw failure('There is nothing to undo.');
    const commit = await undoDecision(this.#memory, last.receipt);

    return { id: last.id, said: `Undid "${clip(last.headline, 44)}". ${describeCommit(commit)}`.trimEnd() };
  }

  #askFor(choice: Choice): [done: string, ask: Ask] {
    const { lesson, contradicts } = choice.entry;
    const { id } = lesson;
    // A candidate that is only a pending line would otherwise become a file of the team's.
    const change = (changes: Changes): Ask => ({
      act: 'edit',
      id,
      changes: lesson.status === 'candidate' ? { ...changes, scope: 'personal' } : changes,
    });
    switch (choice.act) {
      case 'accept': {
        const isActive = lesson.status === 'active';
        const supersedes = isActive
          ? unique([...lesson.supersedes, ...[...contradicts, ...repeatedBy(choice.entry)].map((other) => other.id)])
          : undefined;
        return [
          isActive ? 'Kept' : 'Accepted',
          { act: 'accept', id, changes: { supersedes, scope: choice.scope }, force: choice.force },
        ];
      }
      case 'discard':
        return [lesson.status === 'candidate' ? 'Rejected' : 'Forgot', { act: 'discard', id }];
      case 'switch':
        return lesson.status === 'active'
          ? ['Switched off', change({ status: 'disabled' })]
          : ['Switched on', change({ status: 'active' })];
      case 'move':
        return ['Moved', change(choice.to)];
      case 'edit': {
        const changes = editInEditor(withChanges(lesson, this.#drafts.get(id) ?? {}));
        this.#drafts.set(id, changes);
        const accepts = lesson.status === 'candidate' && changes.status === 'active';
        return accepts ? ['Accepted', { act: 'accept', id, changes }] : ['Changed', change(changes)];
      }
    }
  }
}
