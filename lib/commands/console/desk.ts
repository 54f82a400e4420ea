import { failure } from '../../base/errors.ts';
import { clip, count, unique } from '../../base/text.ts';
import { loadContext } from '../../context/files.ts';
import type { Decision, Request } from '../../curation/apply-decision.ts';
import { accept, type Changes, discard, edit, undo } from '../../curation/decide.ts';
import type { Receipt } from '../../curation/undo.ts';
import { refreshCaches } from '../../envelope/refresh-caches.ts';
import type { CommitOutcome } from '../../git/waiting-commits.ts';
import { backtest, describeBacktest, loadPastCalls, type PastCalls, RECENT_SESSIONS } from '../../guards/backtest.ts';
import { isGuard, type Lesson, lessonLine, withChanges } from '../../lessons/lesson.ts';
import { loadEntries } from '../../memory/review-entries.ts';
import { loadIndex } from '../../recall/load-index.ts';
import { recallForPrompt } from '../../recall/recall-for-prompt.ts';
import { exampleLines } from '../audit/backtest-text.ts';
import { editInEditor } from '../teach/editor.ts';
import type { Choice, Contents, RecallScore } from './state.ts';

/** What the console reads and changes. Each change answers with a sentence that says what happened. */
export class Desk {
  readonly #request: Request;
  readonly #done: { id: string; headline: string; receipt: Receipt }[] = [];
  readonly #backtests = new WeakMap<Lesson, string[]>();
  /** What was typed in the editor and then refused. It is opened again, so that no typing is lost. */
  readonly #drafts = new Map<string, Changes>();
  #history?: PastCalls;

  constructor(request: Request) {
    this.#request = request;
  }

  /** The decisions that stand, oldest first. */
  get decisions(): string[] {
    return this.#done.map(({ headline }) => headline);
  }

  async load(): Promise<Contents> {
    const { project } = this.#request;
    const targets = loadContext(project).files.map(({ name, contract }) => ({ name, contract }));
    return { entries: await loadEntries(project), targets };
  }

  /** The verdict, then examples. It is worked out when a lesson is first looked at. */
  backtest(lesson: Lesson): string[] {
    if (!isGuard(lesson) && lesson.errors.length === 0) return [];
    const known = this.#backtests.get(lesson);
    if (known) return known;
    this.#history ??= loadPastCalls(this.#request.project, RECENT_SESSIONS);
    const result = backtest(lesson, this.#history);
    const lines = [`${result.tooBroad ? 'too broad: ' : ''}${describeBacktest(result)}`, ...exampleLines(result, '')];
    this.#backtests.set(lesson, lines);
    return lines;
  }

  async recall(text: string): Promise<RecallScore[]> {
    const { project, settings } = this.#request;
    const hits = await recallForPrompt(project, settings, loadIndex(project, 'full'), {
      text,
      cwd: process.cwd(),
      isInContext: () => false,
    });
    return hits.map(({ lesson: { id }, score, because }) => ({ id, score, because }));
  }

  async decide(verdict: Choice): Promise<string> {
    const { lesson } = verdict.entry;
    const [done, decision] = await this.#applyDecision(verdict);
    this.#drafts.delete(lesson.id);
    if (!decision.receipt) return 'Nothing changed.';
    const headline = `${done}: ${lessonLine(decision.lesson, 200)}`;
    this.#done.push({ id: lesson.id, headline, receipt: decision.receipt });
    await refreshCaches(this.#request.project, this.#request.settings);
    const replaced = decision.superseded.length > 0 ? `, in place of ${count(decision.superseded.length, 'other')}` : '';
    return `${done} "${lessonLine(decision.lesson, 36).replace(/\.$/, '')}"${replaced}.${describeCommit(decision.commit)}`;
  }

  /** A decision that cannot be undone is dropped from the list, so that earlier ones can still be reached. */
  async undo(): Promise<{ id: string; said: string }> {
    const last = this.#done.pop();
    if (!last) throw failure('There is nothing to undo.');
    const commit = await undo(this.#request, last.receipt);
    await refreshCaches(this.#request.project, this.#request.settings);
    return { id: last.id, said: `Undid "${clip(last.headline, 44)}".${describeCommit(commit)}` };
  }

  async #applyDecision(verdict: Choice): Promise<[done: string, decision: Decision]> {
    const { lesson, contradicts } = verdict.entry;
    const request = this.#request;
    // A candidate that is only a pending line would otherwise become a file of the team's.
    const change = (changes: Changes): Promise<Decision> =>
      edit(request, lesson.id, lesson.status === 'candidate' ? { ...changes, scope: 'personal' } : changes);
    switch (verdict.act) {
      case 'accept': {
        const isActive = lesson.status === 'active';
        const supersedes = isActive ? unique([...lesson.supersedes, ...contradicts.map(({ id }) => id)]) : undefined;
        const decision = await accept({ ...request, force: verdict.force }, lesson.id, { supersedes, scope: verdict.scope });
        return [isActive ? 'Kept' : 'Accepted', decision];
      }
      case 'discard':
        return [lesson.status === 'candidate' ? 'Rejected' : 'Forgot', await discard(request, lesson.id)];
      case 'switch':
        return lesson.status === 'active'
          ? ['Switched off', await change({ status: 'disabled' })]
          : ['Switched on', await change({ status: 'active' })];
      case 'move':
        return ['Moved', await change(verdict.to)];
      case 'edit': {
        const changes = editInEditor(withChanges(lesson, this.#drafts.get(lesson.id) ?? {}));
        this.#drafts.set(lesson.id, changes);
        const accepts = lesson.status === 'candidate' && changes.status === 'active';
        return accepts ? ['Accepted', await accept(request, lesson.id, changes)] : ['Changed', await change(changes)];
      }
    }
  }
}

function describeCommit(commit: CommitOutcome): string {
  if (commit.state === 'left') return ` Not committed: ${commit.reason}.`;
  return commit.state === 'committed' ? ` Committed as ${commit.commit.slice(0, 7)}.` : '';
}
