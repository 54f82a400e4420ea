import { mapStrings } from '../base/json.ts';
import { clip, fingerprint, oneLine } from '../base/text.ts';
import { type Answer, askModel, modelName, type Question } from '../model/ask.ts';
import { readCache, writeCache } from '../project/cache.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import type { CacheName } from '../project/state.ts';
import { redact } from '../redact/redact.ts';

/** Asks the model, unless the same model has answered the same question before. */
export interface Analyst {
  ask<T>(shelf: CacheName, question: Question<T>): Promise<Answer<T>>;
  isCached(shelf: CacheName, question: Question<unknown>): boolean;
  tally: { calls: number; cached: number };
}

type Shelf = [key: string, answer: unknown][];

const KEPT_ANSWERS = 40;
const MAX_SKILL_CHARACTERS = 40_000;

export function makeAnalyst(project: Project, settings: Settings, force: boolean): Analyst {
  const tally = { calls: 0, cached: 0 };
  const keyOf = ({ system, prompt }: Question<unknown>): string =>
    fingerprint([settings.provider, modelName(settings), system, prompt].join('\n'));
  const read = (shelf: CacheName): Shelf => readCache<Shelf>(project, shelf) ?? [];
  const recall = <T>(shelf: CacheName, question: Question<T>): T | undefined =>
    force ? undefined : question.schema.safeParse(new Map(read(shelf)).get(keyOf(question))).data;
  return {
    tally,
    isCached: (shelf, question) => recall(shelf, question) !== undefined,
    async ask<T>(shelf: CacheName, question: Question<T>): Promise<Answer<T>> {
      const known = recall(shelf, question);
      if (known !== undefined) {
        tally.cached++;
        return { ok: true, value: known };
      }
      const answer = await askModel(project, settings, question);
      if (!answer.ok) return answer;
      tally.calls++;
      const value = mapStrings(answer.value, (text) => redact(text));
      const key = keyOf(question);
      writeCache(project, shelf, [...read(shelf).filter(([other]) => other !== key), [key, value]].slice(-KEPT_ANSWERS));
      return { ok: true, value };
    },
  };
}

/** A skill as a model is shown it. */
export function showSkill(name: string, text: string | undefined): string {
  const shown = text === undefined ? '(Its file was not found.)' : clip(redact(text), MAX_SKILL_CHARACTERS);
  return `<skill>\nName: ${name}\n\n${inertTags(shown)}\n</skill>`;
}

export const isShownWhole = (text: string): boolean => text.length <= MAX_SKILL_CHARACTERS;

export const inertTags = (text: string): string => text.replace(/<(?=[\s/]{0,20}(?:skill|use|verdicts)\s*>)/gi, '&lt;');

export const sentence = (text: string): string => clip(oneLine(text), 400);
export const sentences = (texts: string[]): string[] => texts.map(sentence).filter(Boolean).slice(0, 8);
