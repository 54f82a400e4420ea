import { createServer } from 'node:http';
import { connect } from 'node:net';

/** Listens on loopback until the test ends, and returns the address. */
async function listen(test, server) {
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  // A teardown that fails keeps the later ones from running.
  server.unref();
  test.after(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * Any provider's API. It gives `replies` in order and repeats the last.
 * A reply is `{ status?, headers?, body }`, or a function that is handed the response.
 */
export async function startModelServer(test, ...replies) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    const text = Buffer.concat(chunks).toString();
    requests.push({ path: request.url, headers: request.headers, text, body: JSON.parse(text) });
    const reply = replies.length > 1 ? replies.shift() : replies[0];
    if (typeof reply === 'function') return reply(response);
    const { status = 200, headers = {}, body = {} } = reply;
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  return { url: await listen(test, server), requests };
}

/** A proxy that tunnels to loopback ports and nowhere else. */
export async function startProxy(test) {
  const targets = [];
  const server = createServer().on('connect', (request, client) => {
    targets.push(request.url);
    const upstream = connect(Number(request.url.split(':').at(-1)), '127.0.0.1', () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(upstream).pipe(client);
    });
    upstream.on('error', () => client.destroy()).on('close', () => client.destroy());
    client.on('error', () => upstream.destroy()).on('close', () => upstream.destroy());
  });
  return { url: await listen(test, server), targets };
}

const chatCompletion = (content, finish_reason = 'stop', refusal = null) => ({
  choices: [{ index: 0, message: { role: 'assistant', content, refusal }, finish_reason }],
  usage: { prompt_tokens: 11, completion_tokens: 7 },
});

/** Each provider's variables, and a successful response that holds `text`, with 11 tokens in and 7 out. */
export const DIALECTS = {
  anthropic: {
    key: 'ANTHROPIC_API_KEY',
    address: 'ANTHROPIC_BASE_URL',
    answer: (text, stop_reason = 'end_turn') => ({
      content: [
        { type: 'thinking', thinking: 'Hm.' },
        { type: 'text', text },
      ],
      stop_reason,
      usage: { input_tokens: 11, output_tokens: 7 },
    }),
  },
  openai: { key: 'OPENAI_API_KEY', address: 'OPENAI_BASE_URL', answer: chatCompletion },
  google: {
    key: 'GEMINI_API_KEY',
    address: 'GOOGLE_GEMINI_BASE_URL',
    answer: (text, finishReason = 'STOP') => ({
      candidates: [{ content: { role: 'model', parts: [{ text: 'Hm.', thought: true }, { text }] }, finishReason }],
      usageMetadata: { promptTokenCount: 11, candidatesTokenCount: 5, thoughtsTokenCount: 2 },
    }),
  },
  moonshotai: { key: 'MOONSHOT_API_KEY', address: 'MOONSHOT_BASE_URL', answer: chatCompletion },
  ollama: {
    key: undefined,
    address: 'OLLAMA_HOST',
    answer: (content, done_reason = 'stop') => ({
      message: { role: 'assistant', content },
      done: true,
      done_reason,
      prompt_eval_count: 11,
      eval_count: 7,
    }),
  },
};
