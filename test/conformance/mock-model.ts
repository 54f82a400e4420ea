import { createServer } from 'node:http';

// A scripted model on loopback, for OpenAI's two APIs and Gemini's. It is scripted like support/mock-api.ts.
// A reply whose `input` is a string calls a free-form tool, such as apply_patch.

let serial = 0;
const newId = (prefix) => `${prefix}_${++serial}`;

function asResponse({ text, tool, namespace, input = {} }, model) {
  const call =
    typeof input === 'string' ? { type: 'custom_tool_call', input } : { type: 'function_call', arguments: JSON.stringify(input) };
  const item = tool
    ? { ...call, call_id: newId('call'), name: tool, namespace }
    : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text, annotations: [] }] };
  const output = [{ ...item, id: newId('item'), status: 'completed' }];
  const usage = { input_tokens: 100, output_tokens: 20, total_tokens: 120 };
  const whole = { id: newId('resp'), object: 'response', created_at: 0, model, status: 'completed', output, usage };
  const events = [
    { type: 'response.created', response: { ...whole, status: 'in_progress', output: [] } },
    ...['added', 'done'].map((step) => ({ type: `response.output_item.${step}`, output_index: 0, item: output[0] })),
    { type: 'response.completed', response: whole },
  ];
  return { whole, stream: events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('') };
}

function asCompletion({ text = null, tool, input = {} }, model) {
  const call = { index: 0, id: newId('call'), type: 'function', function: { name: tool, arguments: JSON.stringify(input) } };
  const message = { role: 'assistant', content: text, tool_calls: tool && [call] };
  const choice = { index: 0, finish_reason: tool ? 'tool_calls' : 'stop' };
  const head = { id: newId('chat'), created: 0, model, usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 } };
  const chunk = { ...head, object: 'chat.completion.chunk', choices: [{ ...choice, delta: message }] };
  return {
    whole: { ...head, object: 'chat.completion', choices: [{ ...choice, message }] },
    stream: `data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`,
  };
}

function asGemini({ text, tool, input = {} }) {
  const parts = [tool ? { functionCall: { name: tool, args: input } } : { text }];
  const whole = {
    candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP', index: 0 }],
    usageMetadata: { promptTokenCount: 50_000, candidatesTokenCount: 20, totalTokenCount: 50_020 },
  };
  return { whole, stream: `data: ${JSON.stringify(whole)}\n\n` };
}

const RENDERERS = {
  responses: asResponse,
  completions: asCompletion,
  generateContent: asGemini,
  streamGenerateContent: asGemini,
};

export async function startMockModel() {
  const api = { url: '', script: [], requests: [], route: (_body) => undefined, close: () => {} };
  const server = createServer(async (request, response) => {
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    const [, model, method] = /(?:\/models\/([^:]+):)?(\w+)$/.exec(request.url.split('?')[0]) ?? [];
    const render = RENDERERS[method];
    if (!render || request.method !== 'POST') return response.writeHead(404).end('{}');
    const body = { model, stream: method.startsWith('stream'), ...JSON.parse(Buffer.concat(chunks).toString()) };
    api.requests.push({ body });
    const chosen = api.route(body) ?? api.script.shift() ?? 'OK';
    const reply = typeof chosen === 'function' ? chosen(body) : chosen;
    const { whole, stream } = render(typeof reply === 'string' ? { text: reply } : reply, body.model);
    response.writeHead(200, { 'content-type': body.stream ? 'text/event-stream' : 'application/json' });
    return response.end(body.stream ? stream : JSON.stringify(whole));
  });
  // A client that is given this address as its proxy reaches nothing.
  server.on('connect', (_request, socket) => socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  api.url = `http://127.0.0.1:${server.address().port}/v1`;
  api.close = () => {
    server.closeAllConnections();
    server.close();
  };
  return api;
}
