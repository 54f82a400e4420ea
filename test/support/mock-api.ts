import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

// A scripted Messages API on loopback.
//
// A reply is a string, `{ text?, tool?, input?, usage?, delayMs? }`, `{ status, headers?, body? }`, or a function that
// makes one of these from the request's body.
// `route` is asked first. Then a request that offers tools takes the next reply of `script`, and any other gets "OK".

let serial = 0;

export async function startMockApi() {
  const api = { url: '', script: [], requests: [], route: (_body) => undefined, close: () => {} };
  const server = createServer(async (request, response) => {
    const json = (status, value, headers = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    const path = request.url.split('?')[0];
    if (path === '/v1/messages/count_tokens') return json(200, { input_tokens: 1000 });
    if (path !== '/v1/messages') return json(404, errorBody(404));

    const text = Buffer.concat(chunks).toString();
    const body = JSON.parse(text);
    api.requests.push({ at: Date.now(), headers: request.headers, body, text });
    const chosen = api.route(body) ?? (body.tools?.length ? api.script.shift() : undefined) ?? 'OK';
    const given = typeof chosen === 'function' ? await chosen(body) : chosen;
    const reply = typeof given === 'string' ? { text: given } : given;
    if (reply.delayMs) await sleep(reply.delayMs, undefined, { ref: false });
    if (reply.status) return json(reply.status, reply.body ?? errorBody(reply.status), reply.headers);
    const message = toMessage(reply, body.model);
    return body.stream ? stream(response, message) : json(200, message);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  api.url = `http://127.0.0.1:${server.address().port}`;
  api.close = () => {
    server.closeAllConnections();
    server.close();
  };
  return api;
}

function errorBody(status) {
  return { type: 'error', error: { type: 'api_error', message: `scripted ${status}` } };
}

function toMessage({ text, tool, input = {}, usage }, model) {
  const content = [];
  if (text) content.push({ type: 'text', text });
  if (tool) content.push({ type: 'tool_use', id: `toolu_${process.pid}_${++serial}`, name: tool, input });
  return {
    id: `msg_${process.pid}_${++serial}`,
    type: 'message',
    role: 'assistant',
    model,
    content,
    stop_reason: tool ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: { input_tokens: 100, output_tokens: 20, ...usage },
  };
}

function stream(response, message) {
  const emit = (type, rest) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...rest })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  emit('message_start', { message: { ...message, content: [], stop_reason: null } });
  for (const [index, block] of message.content.entries()) {
    const [empty, delta] =
      block.type === 'text'
        ? [{ text: '' }, { type: 'text_delta', text: block.text }]
        : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
    emit('content_block_start', { index, content_block: { ...block, ...empty } });
    emit('content_block_delta', { index, delta });
    emit('content_block_stop', { index });
  }
  emit('message_delta', { delta: { stop_reason: message.stop_reason }, usage: { output_tokens: message.usage.output_tokens } });
  emit('message_stop', {});
  response.end();
}
