import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { extractRules } from '../../lib/learning/extract/rules.ts';
import { openIndex } from '../../lib/lessons/index-file.ts';
import { newLesson } from '../../lib/lessons/lesson.ts';
import { compileIndex } from '../../lib/recall/compile-index.ts';
import { rankLessons } from '../../lib/recall/rank-lessons.ts';
import { readRules } from '../support/guards.ts';
import { report } from './measure.ts';

// Usage: tsx test/bench/recall.ts PROMPTS.jsonl
// The file holds `{"text": …}` lines from work that has nothing to do with a web shop, so every recall is a false one.

/** A lesson, its keywords, and a prompt that should bring it up. */
const SHOP = [
  [
    'Stripe webhooks must be idempotent: store the event id before handling.',
    'stripe webhook',
    'add a handler for the refund webhook',
  ],
  [
    'Run migrations with prisma migrate deploy, never db push.',
    'prisma migration',
    'I need a new column on users, write the migration',
  ],
  ['Tailwind classes are sorted by a plugin; do not reorder them by hand.', 'tailwind css', 'tidy the css on the basket page'],
  ['The staging cluster needs the VPN before kubectl works.', 'kubernetes', 'the kubectl command hangs against staging'],
  ['Store money as integer cents, never floats.', 'currency price', 'what should the price field be, float?'],
  [
    'React components use named exports.',
    'react component',
    'make a React component for the settings page with a dark mode toggle',
  ],
  ['Images are resized by the CDN; never commit large PNG files.', 'image cdn', 'the hero image is blurry on phones'],
  ['Session cookies must be HttpOnly and SameSite=Lax.', 'cookie', 'set a cookie after login'],
  ['Celery tasks are retried with exponential backoff.', 'celery', 'move the export to a celery task'],
  ['Convert timestamps to UTC before saving them to Postgres.', 'timezone', 'why are the timestamps an hour off in the report?'],
  ['The iOS build needs pod install after changing the Podfile.', 'ios xcode', 'xcode cannot find the payments module'],
  ['GraphQL resolvers use dataloaders to avoid N+1 queries.', 'graphql resolver', 'write a resolver for order history'],
  ['Emails go through the outbox table, never straight from a request.', 'email outbox', 'send a welcome email after signup'],
  ['Translations live in locales/en.json; never hard-code what shoppers read.', 'i18n translation', 'add the German translation'],
  ['Redis keys are prefixed with the tenant id.', 'redis', 'the redis cache seems to leak data across customers'],
  ['Terraform state is in S3; run plan before apply.', 'terraform', 'add a bucket in terraform'],
  ['Discount codes are compared in upper case.', 'coupon discount', 'a shopper says their coupon is refused'],
  ['VAT is rounded for each line, not for the basket.', 'vat tax', 'the tax on this invoice is a cent off'],
  ['Stock is reserved at checkout, not when an item enters the basket.', 'inventory stock', 'we oversold, check the stock logic'],
  ['Shipping labels come from the courier sandbox outside production.', 'shipping courier', 'print a shipping label locally'],
];

const lessons = SHOP.map(([text, keywords], n) => ({
  ...newLesson({ text, keywords: keywords.split(' ') }),
  id: `${n}`,
  scope: 'team',
  problems: [],
}));
const index = openIndex(compileIndex(lessons, { build: '', stamp: '', folders: '' }, '/'));
const recall = (text) => rankLessons(index, text, { locate: (path) => path, weigh: () => 1 });
const prompts = readFileSync(process.argv[2], 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line).text);

report(
  `Of ${prompts.length} unrelated prompts, those that recall a lesson`,
  (100 * prompts.filter((text) => recall(text).length > 0).length) / prompts.length,
  5,
  '%',
);
console.log(
  `Of ${SHOP.length} related prompts, ${SHOP.filter(([, , text], n) => recall(text)[0]?.lesson.id === `${n}`).length} recall their lesson first.`,
);
for (const { text } of prompts.flatMap(extractRules)) console.log(`Built-in extraction proposes: ${text}`);

const dev = readRules(join(__dirname, '../fixtures/rules/recall-dev.jsonl'));
const bare = dev.map(({ lesson }, n) => ({ ...newLesson({ text: lesson }), id: `${n}`, scope: 'team', problems: [] }));
const devIndex = openIndex(compileIndex(bare, { build: '', stamp: '', folders: '' }, '/'));
const top = (text) => rankLessons(devIndex, text, { locate: (path) => path, weigh: () => 1 }).slice(0, 3);
const missed = dev.filter(({ prompts: [sharing] }, n) => !top(sharing).some(({ lesson }) => lesson.id === `${n}`));
report(`Of ${dev.length} prompts that share a word, those that miss`, missed.length, 4, '');
for (const { lesson, prompts } of missed) console.log(`  ${prompts[0]} → ${lesson}`);
report(
  'The unrelated prompts that recall one of those lessons',
  (100 * prompts.filter((text) => top(text).length > 0).length) / prompts.length,
  5,
  '%',
);
if (process.env.BENCH_LIST)
  for (const text of prompts) for (const { because } of top(text).slice(0, 1)) console.log(`  ${because}: ${text.slice(0, 100)}`);
