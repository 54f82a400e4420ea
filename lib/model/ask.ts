import type * as z from 'zod/mini';
import { activeBackoff, type Backoff, recordFailure, recordSuccess } from '../base/backoff.ts';
import { isWriteRefused, messageOf } from '../base/errors.ts';
import { cacheHome } from '../base/homes.ts';
import { fingerprint, timestamp } from '../base/text.ts';
import { logError } from '../project/log.ts';
import type { Project } from '../project/project.ts';
import { readKey } from '../project/settings.ts';
import type { Settings } from '../project/settings-schema.ts';
import { redact } from '../redact/redact.ts';
import { spendCall } from './budget.ts';
import { fail, type ModelFailure, type Provider, WRONG_SHAPE } from './provider.ts';
import type { ModelSettings } from './reader.ts';
import { PROVIDERS } from './registry.ts';
import { toStrictSchema } from './schema.ts';
import { recordUsage } from './usage.ts';

export interface Question<T> {
  /** Names the call in the log and in the record of usage. */
  purpose: string;
  system: string;
  prompt: string;
  schema: z.ZodMiniType<T>;
}

export type Answer<T> = { ok: true; value: T } | ModelFailure;

export function modelName({ provider, model }: Settings): string | undefined {
  return provider === 'none' ? undefined : model || PROVIDERS[provider].smallModel;
}

/** The usual variables for the provider's key, if it needs one and none is set. */
export function missingKey({ provider }: Settings): string | undefined {
  return provider === 'none' || keyOf(PROVIDERS[provider])
    ? undefined
    : PROVIDERS[provider].keyVariables?.slice(0, 2).join(' or ');
}

export function isClientMissing({ provider }: Settings): boolean {
  const findClient = provider === 'none' ? undefined : PROVIDERS[provider].findClient;
  return findClient !== undefined && !findClient();
}

const keyOf = ({ keyVariables }: Provider): string =>
  keyVariables?.map((variable) => readKey(variable)?.trim()).find(Boolean) ?? '';

export function modelBackoff(settings: Settings): Backoff | undefined {
  return activeBackoff(cacheHome(), backoffName(settings));
}

/** The one way to a model: redacted, within the budget and the back-off, and validated. It never throws. */
export async function askModel<T>(project: Project, settings: ModelSettings, question: Question<T>): Promise<Answer<T>> {
  if (settings.provider === 'none') return fail('off', 'the provider is "none"');
  const paused = modelBackoff(settings);
  if (paused) return fail('backoff', `calls are paused until ${timestamp(paused.until)}: ${paused.reason}`);
  const provider = PROVIDERS[settings.provider];
  const answer = await spendAndAsk(project, provider, settings, question).catch((error) =>
    isWriteRefused(error)
      ? fail('budget', `model calls cannot be counted here, since ${cacheHome()} is read-only, as it is in an agent's sandbox`)
      : fail('setup', `the call could not be counted or made: ${messageOf(error)}`),
  );
  if (!answer.ok && answer.kind !== 'budget') logError(project, 'model', `${settings.provider}: ${answer.message}`);
  return answer;
}

async function spendAndAsk<T>(
  project: Project,
  provider: Provider,
  settings: ModelSettings,
  question: Question<T>,
): Promise<Answer<T>> {
  const { purpose, system } = question;
  // This costs no call and starts no pause, so that a key works as soon as it is set.
  const missing = missingKey(settings);
  if (missing) return fail('setup', `${missing} is not set, in the environment or in the .env beside your settings`);
  const key = keyOf(provider);
  if (!(await spendCall(settings.dailyCalls, purpose)))
    return fail('budget', `today's ${settings.dailyCalls} model calls are spent`);

  const model = settings.model || provider.smallModel;
  const reply = await provider.ask({
    system,
    prompt: redact(question.prompt),
    schema: toStrictSchema(question.schema),
    model,
    ranOn: settings.ranOn,
    baseUrl: settings.baseUrl,
    key,
    timeoutMs: settings.timeoutSecs * 1000,
  });
  const answer = reply.ok ? validate(question.schema, reply.value) : reply;
  try {
    if (answer.ok) recordSuccess(cacheHome(), backoffName(settings));
    else recordFailure(cacheHome(), backoffName(settings), answer.message, answer.retryAfterSecs);
    recordUsage(project, {
      purpose,
      host: settings.host,
      provider: settings.provider,
      model,
      ok: answer.ok,
      ...(reply.ok && reply.usage),
    });
  } catch (error) {
    // The answer has been paid for, so it is used all the same.
    logError(project, 'model', `the call could not be recorded: ${messageOf(error)}`);
  }
  return answer;
}

function validate<T>(schema: z.ZodMiniType<T>, value: unknown): Answer<T> {
  const parsed = schema.safeParse(value);
  return parsed.success ? { ok: true, value: parsed.data } : WRONG_SHAPE;
}

/** Choosing another provider, model or address ends the pause. */
function backoffName({ provider, model, baseUrl }: Settings): string {
  return `${provider}-${fingerprint(model + baseUrl)}`;
}
