import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../../lib/base/encoding.ts';
import { loadContext } from '../../lib/context/files.ts';
import { readPending } from '../../lib/context/pending.ts';
import { renderEnvelope } from '../../lib/envelope/render-envelope.ts';
import { hostAccess } from '../../lib/hosts/registry.ts';
import { parseLesson } from '../../lib/lessons/lesson.ts';
import { parseDocument } from '../../lib/markdown/frontmatter.ts';
import type { Project } from '../../lib/project/project.ts';
import { redact } from '../../lib/redact/redact.ts';
import { parseSession } from '../../lib/sessions/session-file.ts';
import { toolCallsOf } from '../../lib/sessions/turn-body.ts';
import { scratchFolder } from '../support/scratch.ts';
import { call, error, refusal, reply, Transcriber, transcribed, user } from '../support/transcriber.ts';
import { cpuMs, report } from './measure.ts';

// Usage: npx tsx test/bench/hostile-input.ts
// Gives each reader a megabyte of one repeated piece. Linear work takes about a second at most, and quadratic work minutes.

const SIZE = 1024 * 1024;
/** Just under the size at which front matter is ignored. */
const FRONT_MATTER = 250_000;
const LIMIT_MS = 5_000;

const MARKS = [...' \n\t\\`"\'[]{<#-*|,a1é“', '\n ', ' "', " '", ' “', ' [', '\\"', '- ', '\n- ', ' #', '\n#', '\n\n'];
const MARKUP = [
  '<!--',
  '<!-- -->',
  '```\n',
  '<tick>',
  '\n<tick></tick>',
  '<private>',
  '</private>',
  '<layer',
  '{"parentUuid":',
  '{}',
];
const SECRETS = [
  'token=',
  'token:',
  'key ',
  'password: "',
  'pwd=a ',
  '://',
  '://a:',
  'curl ',
  'mysql ',
  'sshpass ',
  'Bearer ',
  'eyJ',
  'sk-',
  'password ',
  'password=(',
  'API_KEY: "',
  'secret is the ',
  '<password>',
  '"token", ',
  'name: PASSWORD\n',
  'token Zq7Xw3Kp9Zq7Xw3Kp9 ',
  'login(',
  'login("',
  'login -',
  'echo a | ',
  'a <private> a\n',
  'a <private> ',
];
const SCANNED = [
  'xoxb-',
  'SG.a.',
  'ghs_1_',
  'https://',
  'postgres://a:',
  'secret_access_key ',
  '_authToken=',
  '-----BEGIN PRIVATE KEY-----',
];

const envelopeOf = (body: string): unknown => {
  const context = { files: [{ name: 'MEMORY.md', path: '', contract: 'x', body }], problems: [] };
  return renderEnvelope({
    context,
    lessons: [],
    folder: '',
    maxTokens: 30_000,
    capacity: hostAccess().delivery,
    audience: 'session',
  });
};

const READERS: Record<string, (text: string) => unknown> = {
  Redaction: (text) => redact(`npm_ ${text}`),
  'A prompt': (text) => transcribed(user(`${text}>`)),
  'A reply, a call and a refusal': (text) =>
    transcribed(reply(text), call('a', 'Bash', { command: text }), error('a', refusal(text))),
  'A damaged line': (text) => new Transcriber(`${text.replaceAll('\n', ' ')}\n`).read(),
  'A session file': (text) => parseSession('s', `## User — ${text}\n## Assistant\n- ⚙ Bash ${text}`).turns.map(toolCallsOf),
  'Front matter': (text) => [text, `---${text}`, `---\n${text.slice(-FRONT_MATTER)}\n---\n`].map((one) => parseDocument(one)),
  'A lesson': (text) =>
    ['paths: x', 'paths: [', 'reason: "'].map((key) => parseLesson(`---\n${key}${text.slice(-FRONT_MATTER)}]\n---\n`)),
  'Pending lines': (text) => readPending(`## Pending Lessons\n- 2026-01-01 ${text}\n### 2026-01-01 — x\n${text}`, () => ''),
  'The envelope': (text) => envelopeOf(`## Pending Lessons\n${text.slice(-0.9 * SIZE)}\n-->`),
  Decoding: (text) => decodeText(Buffer.from(text, 'latin1')),
};

for (const [name, read] of Object.entries(READERS)) {
  const times = [...MARKS, ...MARKUP, ...SECRETS, ...SCANNED].map((piece) => {
    const text = `${piece.repeat(SIZE / piece.length)}x`;
    return { piece, ms: cpuMs(() => read(text)) };
  });
  const [slowest] = times.sort((a, b) => b.ms - a.ms);
  report(`${name}, slowest on ${JSON.stringify(slowest.piece)}`, slowest.ms, LIMIT_MS, 'ms');
}

/** As much as is ever read: files of the largest size up to the total, and small ones up to the count. */
function largestMemory(): Project {
  const folder = scratchFolder();
  for (let file = 0; file < 200; file++) {
    const size = file < 4 ? 8 * SIZE : 128 * 1024;
    writeFileSync(
      join(folder, `${String(file).padStart(3, '0')}.md`),
      '---\ncontract: Rules.\n---\n'.padEnd(size, '- Use pnpm, never npm.\n'),
    );
  }
  return { context: folder, boundary: folder } as Project;
}

const project = largestMemory();
const render = (): unknown =>
  renderEnvelope({
    context: loadContext(project),
    lessons: [],
    folder: '',
    maxTokens: 30_000,
    capacity: hostAccess().delivery,
    audience: 'session',
  });
report('The envelope of the largest memory that is read', cpuMs(render), LIMIT_MS, 'ms');
