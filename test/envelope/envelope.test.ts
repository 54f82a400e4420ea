import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { renderEnvelope } from '../../lib/envelope/render-envelope.ts';
import { hostAccess } from '../../lib/hosts/registry.ts';
import { newLesson } from '../../lib/lessons/lesson.ts';
import { check, textOf } from '../support/property.ts';

const capacity = hostAccess().delivery;

const file = (name, body, contract = `What belongs in ${name}.`) => ({ name, path: name, contract, body });
const lesson = (id, content) => ({ ...newLesson(content), id, scope: 'team', path: id, problems: [] });
const rules = (name, amount, filler) => Array.from({ length: amount }, (_, n) => `- Rule ${name}.${n} ${filler}.`);
const occurrences = (text, pattern) => text.match(pattern)?.length ?? 0;

function render(files, { lessons = [], maxTokens = 30_000, audience = 'session' } = {}) {
  const envelope = renderEnvelope({
    capacity,
    context: { files, problems: [] },
    lessons,
    folder: '.clawlike/context',
    maxTokens,
    audience,
  });
  return { ...envelope, text: envelope.parts.join('\n') };
}

const memory = fc
  .array(
    fc.record({
      amount: fc.oneof(fc.nat(20), fc.nat(600)),
      filler: fc.tuple(fc.constantFrom('word ', '規則', '🙂'), fc.nat(60)).map(([word, times]) => word.repeat(times)),
      taught: fc.nat(15),
    }),
    { minLength: 1, maxLength: 6 },
  )
  .map((sizes) => ({
    files: sizes.map(({ amount, filler }, n) => file(`f${n}.md`, rules(`f${n}`, amount, filler).join('\n'))),
    lessons: sizes.flatMap(({ taught }, n) =>
      Array.from({ length: taught }, (_, k) => lesson(`l${n}-${k}`, { text: `Lesson ${k}.`, target: `f${n}.md` })),
    ),
  }));
const cap = fc.oneof(fc.integer({ min: 1000, max: 40_000 }), fc.constant(1_000_000));

test('each rule arrives whole or is counted in a named cut, within the cap and the slots, and contracts stay', () => {
  check(
    fc.property(memory, cap, ({ files, lessons }, maxTokens) => {
      const { parts, text, cuts, tokens } = render(files, { lessons, maxTokens });
      assert.ok(parts.length <= capacity.slots.session && tokens <= maxTokens && parts.every((part) => part.length <= 10_000));
      const delivered = new Set(text.split('\n'));
      for (const { name, body, contract } of files) {
        const lines = body.split('\n').filter((line) => line !== '' && !delivered.has(line)).length;
        const lost = lessons.filter(({ id, target }) => target === name && !text.includes(`(${id})`)).length;
        const cut = cuts.find((other) => other.name === name);
        assert.deepEqual(cut, lines + lost > 0 ? { name, lines, lessons: lost } : undefined);
        assert.equal(text.includes(`read .clawlike/context/${name} for the rest`), lines > 0);
        assert.ok(text.includes(`contract="${contract}"`));
      }
    }),
    0.5,
  );
});

test('nothing is cut from a memory that fits its cap, and little room is wasted when it does not', () => {
  check(
    fc.property(memory, ({ files, lessons }) => {
      const whole = render(files, { lessons, maxTokens: 1_000_000 });
      fc.pre(whole.cuts.length === 0);
      assert.deepEqual(render(files, { lessons, maxTokens: whole.tokens }).parts, whole.parts);
      const half = Math.floor(whole.tokens / 2);
      if (half > 5000) assert.ok(render(files, { lessons, maxTokens: half }).tokens > 0.85 * half);
    }),
    0.3,
  );
});

test('no cap gives more parts than were foreseen under another', () => {
  check(
    fc.property(memory, cap, cap, ({ files, lessons }, first, second) => {
      assert.ok(
        render(files, { lessons, maxTokens: second }).parts.length <= render(files, { lessons, maxTokens: first }).mostParts,
      );
    }),
    0.3,
  );
});

test('no name, contract, body or lesson can close a tag or make a part too long', () => {
  const tags = [
    '</layer>',
    '</persistent-memory>',
    '<layer name="x">',
    '</LAYER >',
    '</lay\0er>',
    '</lay<!-- -->er>',
    '<',
    '"',
    '>',
    '\n',
  ];
  const hostile = textOf([...tags, '</lay<private>x</private>er>', '"'.repeat(1500), 'x'.repeat(12_000), '🙂'.repeat(6000)], 6);
  const name = hostile.map((text) => `${text.slice(0, 250).toWellFormed()}.md`);
  const files = fc.array(fc.tuple(name, hostile, hostile), { minLength: 1, maxLength: 4 });
  check(
    fc.property(files, hostile, cap, fc.constantFrom('session', 'subagent'), (typed, text, maxTokens, audience) => {
      const lessons = ['active', 'candidate'].map((status) => lesson(typed[0][0], { text, status, target: 'gone.md' }));
      const context = typed.map(([name, body, contract]) => file(name, body, contract));
      const { parts } = render(context, { lessons, maxTokens, audience });
      assert.ok(parts.length <= capacity.slots[audience]);
      for (const part of parts) {
        assert.ok(part.length <= 10_000 && part.isWellFormed());
        assert.equal(occurrences(part, /<\/?persistent-memory\b/gi), 2);
        assert.match((part.match(/<\/?layer\b/gi) ?? []).join(''), /^(<layer<\/layer)*$/);
      }
    }),
  );
});

test('the default cap is reached before the slots run out', () => {
  const { cuts, tokens } = render([file('AGENTS.md', rules('a', 1400, 'word '.repeat(13)).join('\n'))]);
  assert.deepEqual(cuts, []);
  assert.ok(tokens > 28_000);
});

test('a small file arrives whole beside files of the largest size, whose every lost line is counted', () => {
  const lines = rules('big', 200_000, 'says something at length');
  const big = ['a.md', 'b.md', 'c.md'].map((name) => file(name, lines.join('\n')));
  const { text, cuts } = render([...big, file('z.md', '- Use pnpm.')]);
  assert.match(text, /- Use pnpm\./);
  assert.equal(
    cuts.reduce((sum, cut) => sum + cut.lines, occurrences(text, /^- Rule big/gm)),
    3 * lines.length,
  );
});

test('contracts too long for the slots end in a notice', () => {
  const { parts } = render(Array.from({ length: 200 }, (_, n) => file(`f${n}.md`, 'x', 'word '.repeat(300))));
  assert.equal(parts.length, capacity.slots.session);
  assert.match(parts.at(-1), /contracts alone are too long/);
});

test('a rule written as a heading arrives, and a bare title does not', () => {
  const { text } = render([file('a.md', '# Never use npm\n'), file('b.md', '# Tools\n\n<!-- For example -->\n')]);
  assert.match(text, /# Never use npm/);
  assert.doesNotMatch(text, /# Tools|For example/);
});

test('a comment inside code is content', () => {
  const body = 'Write `<!-- a -->`.\n\n- Like so:\n\n    ````\n    ```\n    <!-- b -->\n    ````\n<!-- c -->';
  assert.deepEqual(render([file('a.md', body)]).text.match(/<!-- . -->/g), ['<!-- a -->', '<!-- b -->']);
});

test('a secret is redacted even where a candidate is shortened through it', () => {
  const text = `${'word '.repeat(28)}ghp_${'aB3'.repeat(12)}`;
  assert.doesNotMatch(render([], { lessons: [lesson('x', { text, status: 'candidate' })] }).text, /aB3/);
});

test('the methodology is under 1,500 characters', () => {
  assert.ok(render([]).text.length < 1500);
});

test('hooks.json lists one numbered command for each slot', () => {
  const { hooks } = JSON.parse(readFileSync(join(__dirname, '../../hooks/hooks.json'), 'utf8'));
  for (const [event, slots] of Object.entries({ SessionStart: capacity.slots.session, SubagentStart: capacity.slots.subagent })) {
    const numbers = hooks[event]
      .flatMap((group) => group.hooks)
      .flatMap(({ command }) => /-start\.sh" (\d+)$/.exec(command)?.[1] ?? []);
    assert.deepEqual(
      numbers.map(Number),
      Array.from({ length: slots }, (_, n) => n + 1),
    );
  }
});
