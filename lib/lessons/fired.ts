import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { readOwn } from '../base/files.ts';
import { isRecord, parseJson, recordsOf } from '../base/json.ts';
import { timestamp } from '../base/text.ts';
import { type Fields, textField } from '../markdown/frontmatter.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';

export const HOWS = ['recall', 'error', 'warn', 'ask', 'deny', 'finish'] as const;
export type How = (typeof HOWS)[number];

const OUTCOMES = ['obeyed', 'overridden', 'evaded'] as const;

/** An entry of a session file's `fired` list. */
export interface Fired {
  lesson: string;
  how: How;
  /** When it first fired. */
  at: string;
  times: number;
  /** For a guard: whether the agent kept to it afterwards, made the call all the same, or did the same by other means. */
  outcome?: (typeof OUTCOMES)[number];
}

/** One time that a hook gave the model something. */
export interface Injection {
  at: string;
  how: How | 'envelope' | 'refresh' | 'recap' | 'muted';
  lessons: string[];
  tokens: number;
}

// Hooks append to a log in the clone's store, and saving the session carries it into the session file.
const logFile = (project: Project, session: string): string => storePath(project, 'injected', `${session}.jsonl`);

export function logInjection(project: Project, session: string, injection: Omit<Injection, 'at'>): void {
  const path = logFile(project, session);
  mkdirSync(dirname(path), { recursive: true });
  // The leading line end keeps this entry apart from one that a full disk cut short.
  appendFileSync(path, `\n${JSON.stringify({ at: timestamp(), ...injection })}`);
}

export function readInjections(project: Project, session: string): Injection[] {
  const entries = (readOwn(logFile(project, session)) ?? '').split('\n').map(parseJson);
  return entries.filter((entry): entry is Injection => isRecord(entry) && Array.isArray(entry.lessons));
}

/** The `fired` list of a session file, which may be a teammate's and hold anything. */
export function firedIn(fields: Fields): Fired[] {
  return recordsOf(fields.fired).flatMap((entry): Fired[] => {
    const [lesson, how] = [textField(entry.lesson), HOWS.find((known) => known === entry.how)];
    const outcome = OUTCOMES.find((known) => known === entry.outcome);
    return lesson && how
      ? [{ lesson, how, at: textField(entry.at) ?? '', times: Math.max(1, Number(entry.times) || 1), outcome }]
      : [];
  });
}

/** An entry of a session file's `feedback` list: a verdict of the digest's, or the user saying the lesson again. */
export interface Feedback {
  lesson: string;
  verdict: 'helpful' | 'harmful';
  from: string;
}

export function feedbackIn(fields: Fields): Feedback[] {
  return recordsOf(fields.feedback).flatMap(({ lesson, verdict, from }): Feedback[] => {
    const id = textField(lesson);
    return id && (verdict === 'helpful' || verdict === 'harmful') ? [{ lesson: id, verdict, from: textField(from) ?? '' }] : [];
  });
}

export function withFeedback(fields: Fields, added: Feedback[]): Fields {
  const all = new Map([...feedbackIn(fields), ...added].map((entry) => [`${entry.from} ${entry.lesson}`, entry]));
  return all.size > 0 ? { ...fields, feedback: [...all.values()] } : fields;
}
