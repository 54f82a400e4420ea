import { recordOf, stringOf } from '../../base/json.ts';
import { type Client, type Session, Sessions } from './plugin-sessions.ts';
import { type Noted, SESSION_VARIABLE } from './protocol.ts';

// This runs inside OpenCode, whose Bun loads it as it is. It decides nothing: it turns the client's hooks into clawlike's, and
// carries out the replies.

interface Part {
  id: string;
  type: string;
  text?: string;
  synthetic?: boolean;
  metadata?: object;
  sessionID: string;
  callID?: string;
  state?: { status: string; error?: string };
}

interface Call {
  sessionID: string;
  tool: string;
  callID: string;
}

/** A call that has been let through, until its result has been given what clawlike has to say. */
interface Running {
  session: Session;
  facts: object;
  context: string | undefined;
}

const TITLE_REQUEST = 'You are a title generator';

/** Some services number their calls anew in each session. */
const keyOf = ({ sessionID, callID }: Pick<Part, 'sessionID' | 'callID'>): string => `${sessionID} ${callID}`;

const joined = (...texts: (string | undefined)[]): string => texts.filter(Boolean).join('\n\n');

/** Any exception would deny a call, or end a turn. */
const safely =
  <Input, Output>(hook: (input: Input, output: Output) => Promise<void>) =>
  (input: Input, output: Output): Promise<void> =>
    hook(input, output).catch(() => {});

export function plugin({ client, directory }: { client: Client; directory: string }, copy: string): object {
  const sessions = new Sessions(client, directory, copy);
  const running = new Map<string, Running>();
  /** For each call that has failed. The client stores its error without this, so it is added for every request. */
  const advice = new Map<string, string>();
  const ending = new Set<Promise<unknown>>();
  let config: { mcp?: object } = {};

  function envelopeOf(session: Session): Promise<string | undefined> {
    const event = session.id === session.root ? 'session-start' : 'subagent-start';
    session.envelope ??= sessions.fire(event, session, { start: session.start }).then(({ context }) => context);
    return session.envelope;
  }

  /** In SERVER_TOOL either may hold an underscore, so the configured servers decide where the name parts. */
  function nameOf(tool: string): string {
    const [server] = Object.keys(config.mcp ?? {})
      .map((name) => name.replace(/[^\w-]/g, '_'))
      .filter((name) => tool.startsWith(`${name}_`))
      .sort((a, b) => b.length - a.length);
    return server ? `mcp__${server}__${tool.slice(server.length + 1)}` : tool;
  }

  async function judge(call: Call, args: unknown): Promise<string | undefined> {
    const [session, facts] = [await sessions.get(call.sessionID), { tool_name: nameOf(call.tool), tool_input: args }];
    const { stop, context } = await sessions.fire('tool-use', session, facts);
    if (!stop) running.set(keyOf(call), { session, facts, context });
    return stop?.reason;
  }

  async function afterCall(key: string, failure: object | undefined): Promise<string> {
    const call = running.get(key);
    running.delete(key);
    const known = call && failure && (await sessions.fire('tool-failure', call.session, { ...call.facts, ...failure }));
    return joined(call?.context, known?.context);
  }

  async function endTurn(session: Session): Promise<void> {
    const { turn, id } = session;
    // The client is also idle after a shell command of the user's, a compaction and a subagent.
    if (!turn || id !== session.root) return;
    session.turn = undefined;
    const { continueWith: text } = await sessions.fire('turn-end', session, { continued: turn.continued });
    if (text)
      await client.session.promptAsync({
        path: { id },
        body: { ...turn.settings, parts: [{ type: 'text', text, synthetic: true }] },
      });
  }

  async function follow(type: string, id: string): Promise<void> {
    if (type === 'session.created') sessions.created.add(id);
    const session = sessions.has(id) ? await sessions.get(id) : undefined;
    if (session && type === 'session.compacted') Object.assign(session, { start: 'continued', envelope: undefined });
    // A turn that has failed, or that the user has stopped, is not taken up again.
    if (session?.turn && type === 'session.error') session.turn.continued = true;
    if (session && type === 'session.idle') await endTurn(session);
  }

  return {
    config: safely(async (loaded: typeof config) => {
      config = loaded;
    }),

    event: safely(async ({ event: { type, properties } }: { event: { type: string; properties: unknown } }) => {
      if (!type.startsWith('session.')) return;
      const followed = follow(type, stringOf(recordOf(properties).sessionID));
      ending.add(followed);
      await followed.finally(() => ending.delete(followed));
    }),

    'command.execute.before': safely(async (input: { sessionID: string; command: string; arguments: string }) => {
      (await sessions.get(input.sessionID)).command = `/${input.command} ${input.arguments}`.trim();
    }),

    'chat.message': safely(
      async ({ sessionID }: { sessionID: string }, output: { message: Record<string, unknown>; parts: Part[] }) => {
        const [session, { message, parts }] = [await sessions.get(sessionID), output];
        const typed = parts.find(({ type, synthetic }) => type === 'text' && !synthetic);
        const noted: Noted = { isScripted: session.isHeadless, command: session.command };
        session.command = undefined;
        session.turn = { settings: { agent: message.agent, model: message.model }, continued: !typed };
        await envelopeOf(session);
        if (!typed || session.id !== session.root) return;
        typed.metadata = { ...typed.metadata, clawlike: noted };
        const { context: text } = await sessions.fire('prompt', session, { prompt: typed.text });
        const place = { id: `${parts.at(-1)?.id}c`, messageID: message.id, sessionID };
        if (text) parts.push({ ...place, type: 'text', text, synthetic: true });
      },
    ),

    // The system prompt outlasts a compaction, and is not stored.
    'experimental.chat.system.transform': safely(
      async (
        { sessionID, model }: { sessionID?: string; model?: { limit?: { context?: number } } },
        { system }: { system: string[] },
      ) => {
        if (!sessionID || system[0]?.startsWith(TITLE_REQUEST)) return;
        const session = await sessions.get(sessionID);
        session.window = model?.limit?.context || undefined;
        const envelope = await envelopeOf(session);
        if (envelope) system.push(envelope);
      },
    ),

    'shell.env': safely(async ({ sessionID }: { sessionID?: string }, { env }: { env: Record<string, string> }) => {
      if (sessionID) env[SESSION_VARIABLE] = (await sessions.get(sessionID)).root;
    }),

    async 'tool.execute.before'(call: Call, output: { args: unknown }) {
      const denial = await judge(call, output?.args).catch(() => undefined);
      if (denial) throw new Error(denial);
    },

    'tool.execute.after': safely(async (call: Call, result: { output?: string; metadata?: unknown; content?: object[] }) => {
      const { exit } = recordOf(result.metadata);
      const text = await afterCall(keyOf(call), exit ? { exit_code: exit, error: result.output } : undefined);
      // An MCP tool's result is a list of blocks.
      if (text && result.content) result.content.push({ type: 'text', text });
      else if (text) result.output = joined(result.output, text);
    }),

    // A call that throws fires no hook.
    'experimental.chat.messages.transform': safely(async (_input: unknown, { messages }: { messages: { parts: Part[] }[] }) => {
      for (const part of messages.flatMap(({ parts }) => parts)) {
        const [key, { state }] = [keyOf(part), part];
        if (state?.status !== 'error') continue;
        if (running.has(key)) advice.set(key, await afterCall(key, { error: state.error }));
        const text = advice.get(key);
        if (text && !state.error?.endsWith(text)) state.error = joined(state.error, text);
      }
    }),

    dispose: safely(async () => {
      await Promise.allSettled(ending);
      const begun = (await sessions.all()).filter(({ id, root }) => id === root);
      await Promise.all(begun.map((session) => sessions.fire('session-end', session)));
    }),
  };
}
