import type { ZodMiniType } from 'zod/mini';

export interface Setting<T> {
  /** Made on demand, so that a hook which reads no setting that is set never loads zod. */
  schema: () => ZodMiniType<T>;
  /** The allowed values, in words. */
  expects: string;
  fallback: T;
  about: string;
  variable?: string;
  /** Never read from the repository's file: a clone must not choose what is spent, sent or published. */
  personal?: true;
  /** What holds when the person's own value cannot be read: a choice made for privacy must not fail open. */
  closed?: T;
}

type Kind<T> = Pick<Setting<T>, 'schema' | 'expects' | 'fallback'>;

const schemas = (): typeof import('./settings-values.ts') => require('./settings-values.ts');

function oneOf<const T extends string>(fallback: T, ...others: T[]): Kind<T> {
  const values = [fallback, ...others];
  return { schema: () => schemas().oneOf(values), expects: values.join(', '), fallback };
}

function whole(fallback: number, least: number, most: number): Kind<number> {
  return { schema: () => schemas().whole(least, most), expects: `${least} to ${most}`, fallback };
}

function decimal(fallback: number, least: number, most: number): Kind<number> {
  return { schema: () => schemas().decimal(least, most), expects: `${least} to ${most}, with decimals`, fallback };
}

function flag(fallback: boolean): Kind<boolean> {
  return { schema: () => schemas().flag(), expects: 'true, false', fallback };
}

function percentages(fallback: number[]): Kind<number[]> {
  return { schema: () => schemas().percentages(), expects: 'up to 10 percentages such as 30,52,70, or off', fallback };
}

function text(pattern: RegExp, expects: string): Kind<string> {
  return { schema: () => schemas().text(pattern), expects, fallback: '' };
}

/** Every setting. Validation, `clawlike config` and the table in docs/commands.md all come from here. */
export const SETTINGS = {
  provider: {
    ...oneOf('claude', 'codex', 'copilot', 'gemini', 'opencode', 'anthropic', 'openai', 'google', 'moonshotai', 'ollama', 'none'),
    about: "Which model service does the background work; if unset, each session's own agent",
    variable: 'CLAWLIKE_PROVIDER',
    closed: 'none',
    personal: true,
  },
  model: {
    ...text(/^\w[\w.:/@[\]-]*$/, 'a model name'),
    about: "The model; the provider's small one if unset",
    variable: 'CLAWLIKE_MODEL',
    personal: true,
  },
  baseUrl: {
    ...text(/^https?:\/\/[^\s/]+\S*$/, 'an http or https URL'),
    about: "The API's address; the provider's own if unset",
    variable: 'CLAWLIKE_BASE_URL',
    personal: true,
  },
  dailyCalls: {
    ...whole(200, 0, 100_000),
    about: 'Background model calls a day (UTC), over all repositories',
    variable: 'CLAWLIKE_DAILY_CALLS',
    personal: true,
  },
  timeoutSecs: {
    ...whole(45, 1, 600),
    about: 'The deadline of one model call',
    variable: 'CLAWLIKE_TIMEOUT_SECS',
    personal: true,
  },
  'classifier.wait': {
    ...oneOf('cues', 'always', 'never'),
    about: 'When the end of a turn waits for the classifier',
  },
  'classifier.waitSecs': {
    ...whole(15, 1, 120),
    about: 'The longest such wait; a later answer is raised in the next turn',
    personal: true,
  },
  'classifier.cooldownSecs': {
    ...whole(10, 0, 86_400),
    about: 'The least time between classifier runs in one session',
    variable: 'CLAWLIKE_COOLDOWN_SECS',
  },
  'classifier.maxTurns': {
    ...whole(12, 1, 200),
    about: 'Turns of conversation that the classifier sees',
    variable: 'CLAWLIKE_MAX_TURNS',
  },
  'envelope.maxTokens': {
    ...whole(30_000, 1, 1_000_000),
    about: 'The cap on memory injected at session start',
    variable: 'CLAWLIKE_MAX_TOKENS',
  },
  'recall.maxLessons': { ...whole(3, 0, 20), about: 'The most lessons recalled for one prompt; 0 turns recall off' },
  'recall.maxCharacters': { ...whole(2_000, 200, 4_000), about: 'The most text recalled for one prompt' },
  'refresh.at': { ...percentages([30, 52, 70]), about: 'How full the context is when the hard rules are given again' },
  'refresh.windowTokens': { ...whole(0, 0, 100_000_000), about: "The context window's size; 0 goes by what Claude Code says" },
  'recap.maxLength': { ...whole(1_500, 0, 4_000), about: 'The most characters of recap at startup; 0 turns it off' },
  'lessons.accept': {
    ...oneOf('review', 'auto'),
    about: 'Whether a candidate in your own words is raised, or accepted at once',
    personal: true,
  },
  'lessons.acceptScope': { ...oneOf('personal', 'team'), about: 'The scope of automatically accepted lessons', personal: true },
  'lessons.expireDays': { ...whole(30, 1, 3_650), about: 'How long a candidate waits before it is archived', personal: true },
  'lessons.duplicateThreshold': {
    ...decimal(0.85, 0.5, 1),
    about: 'The share of their terms from which two lessons count as one',
  },
  'scores.halfLifeDays': { ...whole(90, 1, 3_650), about: 'The time in which evidence for or against a lesson fades by half' },
  'scores.harmWeight': { ...decimal(4, 1, 20), about: 'How many helps one harm outweighs' },
  'export.auto': {
    ...text(/^[^\n]+$/, 'files, or memory, parted by commas'),
    about: 'The exports that are kept current',
    personal: true,
  },
  'learn.fromScripts': {
    ...flag(false),
    about: "Whether prompts given through claude -p or codex exec are recorded as a person's",
    variable: 'CLAWLIKE_LEARN_FROM_SCRIPTS',
    personal: true,
  },
  'learn.habits': { ...flag(false), about: 'Whether commands that keep succeeding become recipes' },
  'learn.habitRuns': { ...whole(3, 2, 1_000), about: 'How many successes make a habit' },
  'git.sessions': {
    ...oneOf('side', 'branch', 'off'),
    about: 'Where sessions are committed',
    personal: true,
  },
  share: {
    ...flag(false),
    about: 'Whether your sessions are pushed',
    variable: 'CLAWLIKE_SHARE',
    closed: false,
    personal: true,
  },
  'team.readSessions': {
    ...oneOf('auto', 'background', 'off'),
    about: 'Whether teammates’ sessions are read; auto fetches in the background only while you share',
    personal: true,
  },
  'git.remote': {
    ...text(/^\w[\w./-]*$/, "a remote's name"),
    about: 'The remote to share with; origin, or the only one, if unset',
    personal: true,
  },
  'git.timeoutSecs': { ...whole(30, 1, 600), about: 'The deadline of a push or fetch', personal: true },
  'git.lessons': {
    ...oneOf('commit', 'leave', 'side'),
    about: 'Whether team lessons are committed on your branch, left there uncommitted, or kept off it until you publish them',
  },
} satisfies Record<string, Setting<unknown>>;

export type SettingKey = keyof typeof SETTINGS;
export type Settings = { [Key in SettingKey]: (typeof SETTINGS)[Key]['fallback'] } & {
  /** Nobody has chosen a provider, not even `claude`. */
  isProviderDefault?: boolean;
};

export const SETTING_KEYS = Object.keys(SETTINGS) as SettingKey[];

export function isSettingKey(key: string): key is SettingKey {
  return Object.hasOwn(SETTINGS, key);
}

export function describeSetting(key: SettingKey): Setting<unknown> {
  return SETTINGS[key];
}

/** The value that a typed one stands for, or `undefined` if the setting does not take it. */
export function checkSetting(key: SettingKey, typed: unknown): unknown {
  const value = typeof typed === 'string' ? typed.trim() : typed;
  return describeSetting(key).schema().safeParse(value).data;
}
