import assert from 'node:assert/strict';
import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { RE2JS } from 're2js';
import { terms } from '../../lib/base/tokens.ts';
import { regexMatcher } from '../../lib/search/line-matcher.ts';
import { findDates } from '../../lib/search/query-dates.ts';
import { check } from '../support/property.ts';
import { library, NOW } from '../support/search.ts';

const filler = (words: number) => Array.from({ length: words }, (_, index) => `filler${index % 50}`).join(' ');

test('Chinese, identifiers and accents are found by their parts, and recall gets the same terms', async (t) => {
  const texts = {
    cjk: '明天下午开项目评审会议',
    identifier: 'call parseGitOutput now',
    accent: 'Die Größe stimmt',
    other: '审计评分',
  };
  const { ids } = library(t, texts);
  for (const [query, id] of [
    ['评审', 'cjk'],
    ['git output', 'identifier'],
    ['PARSEGITOUTPUT', 'identifier'],
    ['größe', 'accent'],
    ['GROSSE', 'accent'],
    ['gro\u0308ße', 'accent'],
  ]) {
    assert.deepEqual(await ids(query), [id], query);
    assert.ok(
      terms(query).some((term) => terms(texts[id]).includes(term)),
      query,
    );
  }
  assert.deepEqual(await ids('议'), ['cjk']);
  assert.deepEqual(await ids('"项目评审"'), ['cjk']);
});

test('a question finds other forms of its words, irregular ones too', async (t) => {
  const { ids } = library(t, { retry: 'We retried three times', choice: 'We chose Postgres', other: 'What did we do about it?' });
  assert.deepEqual(await ids('what about retries?'), ['retry']);
  assert.deepEqual(await ids('what did we choose'), ['choice']);
});

test('a path is found in the text or among the edited files, and a hash by its start', async (t) => {
  const { add, ids } = library(t, {
    said: 'see lib/git/side-ref.ts in 9fceb02d0ae598e95dc970b74767f19372d61af8',
    near: 'git lib ref',
  });
  add('edited', 'tidy up', { files: ['lib/git/side-ref.ts'] });
  assert.deepEqual((await ids('lib/git/side-ref.ts')).slice(0, 2).sort(), ['edited', 'said']);
  assert.deepEqual(await ids('9fceb02'), ['said']);
});

test('words that stand together beat the same words far apart', async (t) => {
  const { ids } = library(t, { apart: `cache ${filler(200)} eviction`, together: `eviction cache ${filler(210)}` });
  assert.deepEqual(await ids('cache eviction'), ['together', 'apart']);
});

test('a quoted phrase must match, in its order, its forms and within one turn', async (t) => {
  const { ids } = library(t, {
    exact: 'The Retry **policy** is simple',
    reversed: 'policy retry backoff',
    inflected: 'retries policies backoff',
    split: ['we should retry', 'policy is backoff'],
  });
  assert.deepEqual(await ids('"retry policy" backoff'), ['exact']);
  assert.deepEqual(await ids('“retry policy”'), ['exact']);
  assert.deepEqual(await ids('"retry policy" "backoff"'), []);
});

test('a phrase matches across an identifier in any case, but not through its parts', async (t) => {
  const { ids } = library(t, { code: 'call parseGitOutput now' });
  assert.deepEqual(await ids('"call parsegitoutput now"'), ['code']);
  assert.deepEqual(await ids('"call git now"'), []);
});

test('stop words and symbols are found as typed', async (t) => {
  const long = 'ab12'.repeat(32);
  const { ids, hits } = library(t, { hamlet: 'to be, as it were', near: 'be to c', code: 'first c\nthen C++ => 🎉', long });
  assert.deepEqual(await ids('to be'), ['hamlet']);
  assert.deepEqual(await ids('=>'), ['code']);
  assert.deepEqual(await ids('🎉'), ['code']);
  assert.deepEqual(await ids('"c++"'), ['code']);
  assert.deepEqual(await ids(long), ['long']);
  assert.equal((await hits('c++'))[0].excerpt, 'then C++ => 🎉');
});

test('the word as typed is not buried under others with its stem', async (t) => {
  const { add, ids } = library(t, { literal: `universe ${filler(500)}` });
  for (let index = 0; index < 100; index++) add(`other-${index}`, 'university university');
  assert.equal((await ids('universe'))[0], 'literal');
});

test('a date in the question prefers sessions from then, without hiding others', async (t) => {
  const { add, ids } = library(t);
  const times = { april: '2026-04-10', march: '2026-03-10', lastWeek: '2026-05-13', yesterday: '2026-05-19', old: '2024-07-10' };
  for (const [id, day] of Object.entries(times)) add(id, 'We settled on three retries', { at: `${day}T12:00:00` });
  for (const [when, id] of Object.entries({
    'last month?': 'april',
    'in March': 'march',
    'last week': 'lastWeek',
    'on 2026-03-10': 'march',
    'six weeks ago': 'april',
    'in July': 'old',
    '': 'yesterday',
  })) {
    const found = await ids(`retries ${when}`);
    assert.deepEqual([found[0], found.length], [id, 5], when);
  }
  assert.deepEqual(await ids('what did we do yesterday?'), ['yesterday']);
  assert.deepEqual(await ids('in March'), ['march']);
});

test('numbers and words that only look like dates are not taken for them', () => {
  for (const text of ['it may fail', 'a 2048 bit key', 'timeout of 30 seconds', '24h cache', 'dec counter', 'fix it now']) {
    assert.deepEqual(findDates(text, NOW), { periods: [], rest: text, subject: text });
  }
});

test('each filter narrows the results', async (t) => {
  const { add, ids } = library(t);
  add('a', ['deploy', 'done'], { at: '2026-02-01T12:00:00Z', branch: 'main', author: 'Zoë Li', files: ['src/http/client.ts'] });
  add('b', ['hello', 'deploy'], { at: '2026-04-01T12:00:00Z', branch: 'main-2', author: 'Teammate', files: ['src/httpd.ts'] });
  add('c', 'hello', { at: '2026-03-01T12:00:00Z', summary: 'A deploy.' });
  const cut = (day) => Date.parse(`2026-${day}`);
  for (const [filters, id] of [
    [{ since: cut('03-15') }, 'b'],
    [{ until: cut('02-15') }, 'a'],
    [{ branch: 'main' }, 'a'],
    [{ author: 'zoe' }, 'a'],
    [{ file: 'src/http' }, 'a'],
    [{ file: 'httpd.ts' }, 'b'],
    [{ role: 'user' }, 'a'],
    [{ role: 'assistant' }, 'b'],
    [{ role: 'summary' }, 'c'],
  ]) {
    assert.deepEqual(await ids('deploy', filters), [id], JSON.stringify(filters));
  }
  assert.equal((await ids('deploy', { limit: 2 })).length, 2);
});

test('a hit names the line and turn of its excerpt, and marks what matched', async (t) => {
  const { add, hits, path } = library(t);
  add('one', ['backoff?', `Looking.\n\n${filler(200)} Retries use backoff. ${filler(200)}\nDone.`], {
    summary: 'Settled.',
    author: 'Teammate',
  });
  const [hit] = await hits('retry backoff');
  assert.match(readFileSync(path('one'), 'utf8').split('\n')[hit.line - 1], /Retries use backoff/);
  assert.deepEqual([hit.role, hit.turn, hit.author, hit.summary], ['assistant', 2, 'Teammate', 'Settled.']);
  assert.deepEqual(
    hit.highlights.map((range) => hit.excerpt.slice(...range)),
    ['Retries', 'backoff'],
  );
  assert.ok(hit.excerpt.length < 250);
});

test('headings and field names match nothing', async (t) => {
  const { ids } = library(t, { one: ['hello', 'hi'] });
  for (const query of ['user', 'assistant', 'format', 'started']) assert.deepEqual(await ids(query), [], query);
});

test('files without front matter, in any encoding, are searched and dated', async (t) => {
  const { hits, path } = library(t);
  writeFileSync(path('legacy'), '# Session\r\n\r\n## User (2025-03-01T10:00:00Z)\r\nkubernetes\r\n');
  writeFileSync(path('bare'), Buffer.from('\ufeffnotes\nterraform größe\n', 'utf16le'));
  utimesSync(path('bare'), new Date('2024-01-02'), new Date('2024-01-02'));
  const brief = async (query) => (await hits(query)).map(({ line, excerpt, date }) => [line, excerpt, date]);
  assert.deepEqual(await brief('kubernetes'), [[4, 'kubernetes', '2025-03-01T10:00:00Z']]);
  assert.deepEqual(await brief('terraform'), [[2, 'terraform größe', '2024-01-02T00:00:00Z']]);
});

test('any line that is in a session finds it when quoted, whatever it holds', async (t) => {
  const { add, ids } = library(t, { other: 'nothing alike' });
  const piece = fc.oneof(
    fc.constantFrom(
      ' ',
      'AND',
      'NOT',
      'the',
      '*',
      "'; DROP",
      '(',
      '\\',
      'getUserID',
      '评审',
      '会',
      'É',
      'may',
      '2026',
      '__proto__',
    ),
    fc.string({ unit: 'grapheme', maxLength: 4 }),
  );
  const line = fc.array(piece, { minLength: 1, maxLength: 8 }).map((pieces) => pieces.join('').replace(/["“”]/g, ''));
  const isFound = fc.asyncProperty(line, async (text) => {
    fc.pre(text.trim() !== '');
    add('one', `before ${text} after`);
    for (const query of [`"${text}"`, text]) assert.ok((await ids(query)).includes('one'), query);
  });
  await fc.assert(isFound, { seed: 1, numRuns: 200 });
});

test('a question that names only a time lists the sessions of that time, before any that mention it', async (t) => {
  const { add, ids, hits } = library(t);
  add('yesterday', ['Fix the parser', 'Done.'], { at: '2026-05-19T12:00:00Z', summary: 'Parsing.' });
  add('weekend', 'Tune the cache', { at: '2026-05-16T12:00:00Z' });
  add('march', 'Plant the seeds', { at: '2026-03-10T12:00:00Z' });
  add('last-march', 'Dig the beds', { at: '2025-03-10T12:00:00Z' });
  add('november', 'Rake the leaves', { at: '2024-11-17T12:00:00Z' });
  add('mention', 'What happened is that the work of March 2025 was talked about in 2025', { at: '2026-01-15T12:00:00Z' });
  const expected = {
    'what did we talk about yesterday': ['yesterday'],
    'what did I work on this week': ['yesterday'],
    'summarize last weekend': ['weekend'],
    'what happened in March': ['march'],
    'what did we do in November': ['november'],
    'March 2025': ['last-march', 'mention'],
    'what did we do a couple of months ago': ['march'],
    'anything after March 2026': ['yesterday', 'weekend'],
    'anything after May': ['yesterday', 'weekend', 'march', 'mention'],
  };
  for (const [query, sessions] of Object.entries(expected)) assert.deepEqual(await ids(query), sessions, query);
  assert.equal((await hits('yesterday', { role: 'assistant' }))[0].excerpt, 'Done.');
});

test('the subject of a question counts for more than the words that ask it', async (t) => {
  const { ids } = library(t, {
    subject: 'Half to even is our rounding',
    asking: 'We decide and discuss, discuss and decide',
    third: `rounding ${filler(200)}`,
  });
  assert.equal((await ids('what did we decide about rounding'))[0], 'subject');
  assert.deepEqual(await ids('discuss'), ['asking']);
});

test('apostrophes, version numbers, vowel marks and inches do not hide a match', async (t) => {
  const { ids } = library(t, {
    curly: 'we can’t merge',
    numbered: 'OAuth2 with sha256',
    bare: 'plain OAuth',
    voweled: 'שָׁלוֹם مُحَمَّد',
    pool: 'the pool',
  });
  assert.deepEqual(await ids(`"can't merge"`), ['curly']);
  assert.deepEqual((await ids('oauth')).sort(), ['bare', 'numbered']);
  assert.equal((await ids('oauth2'))[0], 'numbered');
  for (const query of ['שלום', 'محمد']) assert.deepEqual(await ids(query), ['voweled']);
  assert.deepEqual(await ids('the 5" disk and the 3" pool'), ['pool']);
});

test('the plain text that --regex looks for first never hides a line that matches', () => {
  const token = fc.constantFrom('a', 'ab', 'K', '-', ' ', '.', '?', '*', '+', '{0,2}', '|', '(', ')', '[a-b]', '\\.', '\\w', '^');
  const line = fc.string({ unit: fc.constantFrom('a', 'b', 'k', '\u212a', '-', ' ', '.'), maxLength: 8 });
  check(
    fc.property(
      fc.array(token, { minLength: 1, maxLength: 5 }),
      fc.array(line, { minLength: 20 }),
      fc.boolean(),
      (tokens, lines, ignoreCase) => {
        let reference: RE2JS;
        try {
          reference = RE2JS.compile(tokens.join(''), ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
        } catch {
          return;
        }
        const { matches } = regexMatcher(tokens.join(''), ignoreCase);
        assert.deepEqual(
          lines.filter(matches),
          lines.filter((one) => reference.test(one)),
        );
      },
    ),
    5,
  );
});
