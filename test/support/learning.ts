import { type Lesson, type LessonContent, lessonId, newLesson } from '../../lib/lessons/lesson.ts';
import { emptySession, type Session, type Turn } from '../../lib/sessions/session-file.ts';
import { escapeProse, renderCall, withError } from '../../lib/sessions/turn-body.ts';
import { DIALECTS, startModelServer } from './model-server.ts';
import type { Sandbox } from './sandbox.ts';

export const DAY_MS = 86_400_000;

export const user = (text: string, at = ''): Turn => ({ role: 'user', at, body: escapeProse(text) });
export const agent = (text: string, at = ''): Turn => ({ role: 'assistant', at, body: escapeProse(text) });
export const sessionOf = (turns: Turn[], id = 'one'): Session => ({ ...emptySession(id), turns });

/** A command that worked, or a call and how it went. */
export type Step = string | { tool?: string; run: string; error?: string; rejected?: true };

export function calls(...steps: Step[]): Turn {
  const lines = steps.map((step) => {
    const { tool = 'Bash', run, error, rejected } = typeof step === 'string' ? { run: step } : step;
    return error || rejected ? withError(renderCall(tool, run), 0, error) : renderCall(tool, run);
  });
  return { role: 'assistant', at: '', body: lines.join('\n') };
}

export function lesson(text: string, fields: Partial<LessonContent> = {}): Lesson {
  return { ...newLesson({ text, ...fields }), id: lessonId(text), scope: 'team', path: '', problems: [] };
}

/** A reply of the `anthropic` provider that holds `value`. */
export const answering = (value: object) => ({ body: DIALECTS.anthropic.answer(JSON.stringify(value)) });

/** Gives the sandbox a model on loopback, with the replies of `startModelServer`. */
export async function useModel(test, sandbox: Sandbox, ...replies) {
  const server = await startModelServer(test, ...replies);
  Object.assign(sandbox.env, { CLAWLIKE_PROVIDER: 'anthropic', CLAWLIKE_BASE_URL: server.url });
  return server;
}

/** A finished session in the host's history. */
export function pastSession(sandbox: Sandbox, prompt: string, options = {}) {
  return sandbox.transcript(options).user(prompt).assistant('Done.');
}

/** One turn of a new session, through Stop, with its background work finished. Returns what Stop printed. */
export async function say(sandbox: Sandbox, prompt: string): Promise<string> {
  const output = await sandbox.hook('Stop', pastSession(sandbox, prompt), {}, { CLAUDE_CODE_SESSION_ATTENDED: '1' });
  await sandbox.sync();
  return JSON.stringify(output);
}
