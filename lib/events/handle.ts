import { messageOf } from '../base/errors.ts';
import { estimateTokens } from '../base/text.ts';
import { findProject } from '../context/find-project.ts';
import { abilitiesIn, fitReply } from '../hosts/fit-reply.ts';
import type { Abilities, EventType, HostEvent, Reply } from '../hosts/host.ts';
import { hostAccess, hostOf } from '../hosts/registry.ts';
import type { Injection } from '../lessons/fired.ts';
import { logInjection } from '../lessons/fired.ts';
import { logError } from '../project/log.ts';
import { loadSettings } from '../project/settings.ts';
import type { Settings } from '../project/settings-schema.ts';
import { claimShowing } from '../recall/shown.ts';
import type { HandOff } from '../worker/hand-off.ts';
import type { Workspace } from '../worker/workspace.ts';
import { deferContext } from './deferred-context.ts';
import { rareWork } from './load-rare-work.ts';

/** What an event is handled with. */
export interface EventContext extends Workspace {
  settings: Settings;
  /** Of this host, in this session. A handler does not use up a notice or a candidate that could not be passed on. */
  abilities: Abilities;
  /** Which part of the envelope this hook delivers, counted from 1. */
  part: number;
  /** The lessons' stamp, where the hook's script has found that none has changed. */
  vouchedStamp?: string;
  /** At most once in an event. */
  startWorker(handOff: HandOff): void;
  /** Records for the session file that the model is given `text`, and returns it. */
  injected(how: Injection['how'], about: { lesson: { id: string } }[], text: string): string;
  /** Runs a step whose failure must not cost the steps after it. */
  attempt<T>(step: () => T | Promise<T>): Promise<T | undefined>;
}

export type Handler<Type extends EventType> = (event: HostEvent<Type>, context: EventContext) => Reply | Promise<Reply>;

/** The area under which each event's faults are logged. */
const AREAS: Record<EventType, string> = {
  'session-start': 'SessionStart',
  'subagent-start': 'SubagentStart',
  prompt: 'UserPromptSubmit',
  'tool-use': 'PreToolUse',
  permission: 'PermissionRequest',
  'tool-failure': 'PostToolUseFailure',
  'turn-end': 'Stop',
  'session-end': 'SessionEnd',
};

/** An event never fails the session: any fault is logged for `status`, and the reply is then empty. */
export async function handleEvent<Type extends EventType>(
  event: HostEvent<Type>,
  handler: Handler<Type>,
  { part, startWorker, vouchedStamp }: Pick<EventContext, 'part' | 'startWorker' | 'vouchedStamp'>,
): Promise<Reply> {
  const { session, cwd, sessionFolder, attendance } = event;
  const found = findProject(cwd ?? sessionFolder ?? process.cwd(), { sessionFolder });
  if (!found) return {};
  const project = { ...found, inCloud: attendance === 'cloud' };

  const attempt: EventContext['attempt'] = async (step) => {
    try {
      return await step();
    } catch (error) {
      logError(project, AREAS[event.type], messageOf(error));
      return undefined;
    }
  };
  const injected: EventContext['injected'] = (how, about, text) => {
    attempt(() =>
      logInjection(project, session.id, { how, lessons: about.map(({ lesson }) => lesson.id), tokens: estimateTokens(text) }),
    );
    return text;
  };
  const abilities = abilitiesIn(attendance, hostOf(session.host).abilities);
  const context = { ...hostAccess(session.host), project, abilities, part, vouchedStamp, startWorker, injected, attempt };
  const reply = await attempt(() => withEnvelope(event, handler, { ...context, settings: loadSettings(project) }));
  const fitted = fitReply(reply ?? {}, abilities);
  return (abilities.defersContext && (await attempt(() => deferContext(project, event, fitted)))) || fitted;
}

/** The handler's reply, after the envelope if the context lacks it. */
async function withEnvelope<Type extends EventType>(
  event: HostEvent<Type>,
  handler: Handler<Type>,
  context: EventContext,
): Promise<Reply> {
  const { bareContext, session, type } = event;
  if (!bareContext) return handler(event, context);
  const restore = (): Promise<string | undefined> =>
    context.attempt(async () => {
      const claim = (): boolean => claimShowing(context.project, session.id, `context ${bareContext.name}`);
      if (!claim()) return undefined;
      const quietly = { ...context, abilities: { ...context.abilities, showsNotices: false }, startWorker: () => {} };
      const reply = await rareWork().onSessionStart({ ...event, type: 'session-start', start: bareContext.start }, quietly);
      // A start forgets all that was shown.
      claim();
      return reply.context;
    });
  // Recall must know what the context holds, and a call that is stopped may carry no context.
  const before = type === 'prompt' ? await restore() : undefined;
  const reply = await handler(event, context);
  const envelope = type === 'prompt' || reply.stop ? before : await restore();
  return { ...reply, context: joinTexts(envelope, reply.context) };
}

export const joinTexts = (...texts: (string | undefined)[]): string => texts.filter(Boolean).join('\n');
