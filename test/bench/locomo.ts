// Usage: tsx test/bench/locomo.ts FOLDER
//
// FOLDER holds JSON files of LoCoMo (Maharana et al. 2024, github.com/snap-research/LoCoMo, CC BY-NC 4.0), whose
// authors wrote the questions and labelled the evidence. Each conversation becomes a project of session files, and each
// question of categories 1 to 4 ranks that project's sessions. A hit is any evidence session in the top k.

import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import MiniSearch from 'minisearch';
import { timestamp } from '../../lib/base/text.ts';
import { terms } from '../../lib/base/tokens.ts';
import { describeProject } from '../../lib/project/project.ts';
import { searchSessions } from '../../lib/search/search.ts';
import { emptySession, renderSession } from '../../lib/sessions/session-file.ts';
import { writeToFolder } from '../../lib/sessions/store.ts';
import { escapeProse } from '../../lib/sessions/turn-body.ts';

type Ranker = (question: string) => string[] | Promise<string[]>;

interface Conversation {
  id: string;
  started: string;
  text: string;
  turns: { role: 'user' | 'assistant'; at: string; body: string }[];
}

function sessionsOf(conversation): Conversation[] {
  const names = Object.keys(conversation).filter((name) => /^session_\d+$/.test(name));
  return names.map((name) => {
    const [time, date] = conversation[`${name}_date_time`].split(' on ');
    const started = timestamp(Date.parse(`${date} ${time}`));
    const turns = conversation[name].map(({ speaker, text, blip_caption: caption = '' }) => ({
      role: speaker === conversation.speaker_a ? 'user' : 'assistant',
      at: started,
      body: escapeProse(`${speaker}: ${text} ${caption}`),
    }));
    return { id: name.replace('session_', 'D'), started, turns, text: turns.map(({ body }) => body).join('\n') };
  });
}

function product(sessions: Conversation[], root: string): Ranker {
  const project = describeProject(root, root, undefined);
  for (const { id, started, turns } of sessions) {
    writeToFolder(project.sessions, id, renderSession({ ...emptySession(id), fields: { format: 1, started }, turns }));
  }
  return async (question) => (await searchSessions(project, question, { limit: 10 })).hits.map(({ session }) => session);
}

function bm25(sessions: Conversation[]): Ranker {
  const documents = sessions.map(({ id, text }) => ({ id, words: terms(text) }));
  const average = documents.reduce((sum, { words }) => sum + words.length, 0) / documents.length;
  return (question) => {
    const scored = documents.map(({ id }) => ({ id, score: 0 }));
    for (const term of new Set(terms(question))) {
      const counts = documents.map(({ words }) => words.filter((word) => word === term).length);
      const holding = counts.filter(Boolean).length;
      const rarity = Math.log(1 + (documents.length - holding + 0.5) / (holding + 0.5));
      counts.forEach((count, index) => {
        scored[index].score += (rarity * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * documents[index].words.length) / average));
      });
    }
    return scored.sort((a, b) => b.score - a.score).map(({ id }) => id);
  };
}

function miniSearch(sessions: Conversation[]): Ranker {
  const index = new MiniSearch({ fields: ['text'] });
  index.addAll(sessions);
  return (question) => index.search(question).map(({ id }) => id);
}

function report(name: string, ranks: number[]): void {
  const hit = (k: number) => ((100 * ranks.filter((rank) => rank >= 0 && rank < k).length) / ranks.length).toFixed(1);
  console.log(`${name.padEnd(24)} hit@1 ${hit(1)}  hit@5 ${hit(5)}  (${ranks.length} questions)`);
}

async function main(folder: string, scratch: string): Promise<void> {
  const files = readdirSync(folder).filter((name) => name.endsWith('.json'));
  const samples = files.flatMap((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')));
  const methods = { 'MiniSearch, defaults': miniSearch, 'BM25, Porter2 stems': bm25, 'clawlike search': product };
  for (const [name, prepare] of Object.entries(methods)) {
    const ranks: number[][] = [];
    for (const [index, { conversation, qa }] of samples.entries()) {
      const rank = prepare(sessionsOf(conversation), join(scratch, `project-${index}`));
      ranks.push([]);
      for (const { question, evidence, category } of qa) {
        const wanted = evidence.join(' ').match(/D\d+(?=:)/g);
        if (category <= 4 && wanted) ranks[index].push((await rank(question)).findIndex((id) => wanted.includes(id)));
      }
    }
    report(name, ranks.flat());
    if (prepare === product) for (const [index, own] of ranks.entries()) report(`  ${samples[index].sample_id}`, own);
  }
}

if (process.argv[2] === undefined) {
  console.error('Usage: tsx test/bench/locomo.ts FOLDER');
  process.exit(2);
}
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'clawlike-')));
process.env.HOME = scratch;
process.env.XDG_CACHE_HOME = join(scratch, 'cache');
main(process.argv[2], scratch).finally(() => rmSync(scratch, { recursive: true }));
