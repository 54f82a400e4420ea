import { constants } from 'node:os';
import { messageOf } from '../../base/errors.ts';
import type { Desk } from './desk.ts';
import { press } from './keys.ts';
import { isTooSmall, type Layout, layOut } from './layout.ts';
import { draw } from './screen.ts';
import { type Effect, open, refilter, reveal, type State, selected } from './state.ts';
import { Terminal } from './terminal.ts';

// The entry of dist/lib-console.cjs. It imports only the type of the desk, so that the file holds nothing but the console.

/** Runs until the user quits, and returns the exit code. */
export async function runConsole(desk: Desk): Promise<number> {
  let state = open(await desk.load());
  const terminal = new Terminal();
  const layoutOf = (shown: State): Layout => {
    const lesson = selected(shown)?.lesson;
    return layOut(shown, terminal.size, lesson ? desk.backtest(lesson) : []);
  };
  const show = (shown: State): void => terminal.paint(draw(shown, layoutOf(shown)));
  try {
    for (;;) {
      if (!terminal.hasInput) show(state);
      const input = await terminal.next();
      if (input === 'resize') continue;
      // A signal takes its turn too, so it never cuts a decision in half.
      if ('signal' in input) return 128 + constants.signals[input.signal];
      // Nothing is decided about a lesson that cannot be seen.
      if (isTooSmall(terminal.size) && input.name !== 'q' && input.name !== 'ctrl-c') continue;
      const [next, effect] = press(state, input, layoutOf(state));
      state = next;
      if (!effect) continue;
      if (effect.act === 'quit') return 0;
      show({ ...state, notice: { text: 'Working…' } });
      state = await perform(state, effect, desk, terminal).catch((error) => afterFailure(next, effect, error, desk));
    }
  } finally {
    terminal.close();
  }
}

async function perform(state: State, effect: Effect, desk: Desk, terminal: Terminal): Promise<State> {
  if (effect.act === 'recall') {
    const recall = { prompt: effect.prompt, hits: await desk.recall(effect.prompt) };
    return refilter({ ...state, ...(await desk.load()), recall, rows: [], cursor: 0 });
  }
  if (effect.act === 'undo') {
    const { id, said } = await desk.undo();
    return reveal({ ...state, ...(await desk.load()), notice: { text: said } }, id);
  }
  if ('entry' in effect) {
    const text = await (effect.act === 'edit' ? terminal.lend(() => desk.decide(effect)) : desk.decide(effect));
    const { recall } = state;
    const again = recall && { ...recall, hits: await desk.recall(recall.prompt) };
    const next = refilter({ ...state, ...(await desk.load()), recall: again });
    const after = next.entries.find(({ lesson }) => lesson.id === effect.entry.lesson.id);
    const remains = effect.act === 'accept' && after?.stale ? ` It is still stale, since ${after.stale}: edit its cites.` : '';
    return { ...next, notice: { text: text + remains } };
  }
  // Raw mode keeps the terminal from sending the signal, which is meant for the whole foreground job.
  if (effect.act === 'suspend') await terminal.lend(() => process.kill(0, 'SIGTSTP'));
  terminal.forgetScreen();
  return refilter({ ...state, ...(await desk.load()) });
}

/** The cause may be a change made elsewhere, so the lessons are read again. */
async function afterFailure(state: State, effect: Effect, error: unknown, desk: Desk): Promise<State> {
  const wayOut = `Press e to narrow it${effect.act === 'edit' ? '' : ', or A to take it as it is'}.`;
  const text = messageOf(error).replace(/Narrow the pattern, .* --force\./, wayOut);
  return refilter({ ...state, ...(await desk.load()), notice: { text, failed: true } });
}
