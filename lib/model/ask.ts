import * as z from 'zod/mini';
import { activeBackoff, type Backoff, noteFailure, noteSuccess } from '../base/backoff.ts';
import { messageOf } from '../base/errors.ts';
import { logError } from '../base/log.ts';
import { cacheHome, type Project } from '../base/project.ts';
import { redact } from '../base/redact.ts';
import type { Settings } from '../base/settings-schema.ts';
import { fingerprint, timestamp } from '../base/text.ts';
import { anthropic } from './anthropic.ts';
import { spendCall } from './budget.ts';
import { claude } from './claude.ts';
import { fail, type ModelFailure, type Provider } from './provider.ts';
import { recordUsage } from './usage.ts';

export interface Question<T> {
  /** Names the call in the log and in the record of usage. */
  purpose: string;
  system: string;
  prompt: string;
  schema: z.ZodMiniType<T>;
}

export type Answer<T> = { ok: true; value: T } | ModelFailure;

const PROVIDERS: Record<Exclude<Settings['provider'], 'none'>, Provider> = { claude, anthropic };

export function modelName({ provider, model }: Settings): string | undefined {
  return provider === 'none' ? undefined : model || PROVIDERS[provider].smallModel;
}

export function modelBackoff(settings: Settings): Backoff | undefined {
  return activeBackoff(cacheHome(), backoffName(settings));
}

/** The one way to a model: redacted, within the budget and the back-off, and validated. It never throws. */
export async function askModel<T>(project: Project, settings: Settings, question: Question<T>): Promise<Answer<T>> {
  if (settings.provider === 'none') return fail('off', 'the provider is "none"');
  const paused = modelBackoff(settings);
  if (paused) return fail('backoff', `calls are paused until ${timestamp(paused.until)}: ${paused.reason}`);
  try {
    if (!(await spendCall(settings.dailyCalls, question.purpose)))
      return fail('budget', `today's ${settings.dailyCalls} model calls are spent`);
    const answer = await callProvider(project, PROVIDERS[settings.provider], settings, question);
    if (answer.ok) noteSuccess(cacheHome(), backoffName(settings));
    else {
      logError(project, 'model', `${settings.provider}: ${answer.message}`);
      noteFailure(cacheHome(), backoffName(settings), answer.message, answer.retryAfterSecs);
    }
    return answer;
  } catch (error) {
    logError(project, 'model', `no call is made while calls cannot be counted: ${messageOf(error)}`);
    return fail('setup', messageOf(error));
  }
}

async function callProvider<T>(
  project: Project,
  provider: Provider,
  settings: Settings,
  question: Question<T>,
): Promise<Answer<T>> {
  const model = settings.model || provider.smallModel;
  const reply = await provider.ask({
    system: question.system,
    prompt: redact(question.prompt),
    schema: toStrictSchema(question.schema),
    model,
    baseUrl: settings.baseUrl,
    timeoutMs: settings.timeoutSecs * 1000,
  });
  recordUsage(project, {
    purpose: question.purpose,
    provider: settings.provider,
    model,
    ok: reply.ok,
    ...(reply.ok && reply.usage),
  });
  if (!reply.ok) return reply;
  const parsed = question.schema.safeParse(reply.value);
  return parsed.success ? { ok: true, value: parsed.data } : fail('invalid', 'the model gave no answer of the right shape');
}

/** Structured output wants every property required and knows no defaults. Answers that omit one are still accepted. */
function toStrictSchema(schema: z.ZodMiniType): Record<string, unknown> {
  const { $schema: _dialect, ...strict } = z.toJSONSchema(schema, {
    io: 'output',
    override: ({ jsonSchema }) => delete jsonSchema.default,
  });
  return strict;
}

/** Choosing another provider, model or address ends the pause. */
function backoffName({ provider, model, baseUrl }: Settings): string {
  return `${provider}-${fingerprint(model + baseUrl)}`;
}
