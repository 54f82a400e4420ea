import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { matchesCommand, patternWords } from '../../lib/guards/shell/loose-pattern.ts';
import { matchesText, matchesWildcard } from '../../lib/lessons/patterns.ts';
import { check } from '../support/property.ts';

/** Few letters and short texts, so that matches and near misses are both common. */
const made = (pieces, maxLength) => fc.array(fc.constantFrom(...pieces), { maxLength }).map((parts) => parts.join(''));
const wildcards = made(['a', 'a', 'b', '*', '*', '.', '\n', '語'], 5);
const texts = made(['a', 'a', 'a', 'b', '*', '.', '\n', '語'], 5);

function fits(pattern, text) {
  if (pattern === '') return text === '';
  if (pattern[0] === '*') return fits(pattern.slice(1), text) || (text !== '' && fits(pattern, text.slice(1)));
  return pattern[0] === text[0] && fits(pattern.slice(1), text.slice(1));
}

test('a wildcard matches what trying every split would', () => {
  check(
    fc.property(wildcards, texts, (pattern, text) => {
      assert.equal(matchesWildcard(pattern, text), fits(pattern, text));
      assert.equal(matchesText(pattern, text), fits(`*${pattern}*`, text));
    }),
    50,
  );
});

test('a regular expression matches as it would in JavaScript', () => {
  const atoms = fc.tuple(fc.constantFrom('a', 'B', '.', '[ab]', '(a|b)', '\\.', '\\s'), fc.constantFrom('', '', '*', '+', '?'));
  const sources = fc
    .tuple(fc.constantFrom('', '^'), fc.array(atoms, { minLength: 1, maxLength: 3 }), fc.constantFrom('', '$'))
    .map((parts) => parts.flat(2).join(''));
  check(
    fc.property(sources, fc.constantFrom('', 'i'), texts, (source, flags, text) => {
      assert.equal(matchesText(`/${source}/${flags}`, text), new RegExp(source, flags).test(text));
    }),
    5,
  );
});

test('the words of a pattern survive quoting and spacing', () => {
  const words = fc.array(fc.tuple(made(['a', '-', '*', ' ', '='], 4), fc.constantFrom('"', "'", '')), { maxLength: 4 });
  check(
    fc.property(words, fc.constantFrom(' ', '  ', '\t'), (pairs, space) => {
      const typed = pairs.map(([word, quote]) => (quote || /^$| /.test(word) ? `${quote || '"'}${word}${quote || '"'}` : word));
      assert.deepEqual(
        patternWords(typed.join(space)),
        pairs.map(([word]) => word),
      );
    }),
    5,
  );
});

test('a command matches when it runs the program with each of the words, in any order or grouping', () => {
  // Each argument, with the words of a pattern that it stands for.
  const ARGUMENTS = {
    push: ['push', 'p*'],
    pushed: ['p*'],
    '--force': ['--force'],
    '--force=yes': ['--force'],
    '--force-with-lease': [],
    '-r': ['-r'],
    '-f': ['-f'],
    '-fr': ['-r', '-f'],
    '-prune': [],
  };
  const PROGRAMS = {
    git: ['git', 'g*'],
    '/usr/bin/git': ['git', 'g*'],
    gitk: ['g*'],
    legit: [],
    './bin/git': ['git', 'g*', 'bin/git'],
  };
  const wanted = fc.array(fc.constantFrom('push', 'p*', '--force', '-r', '-f', '-rf', '*'), { maxLength: 3 });
  const given = fc.array(fc.constantFrom(...Object.keys(ARGUMENTS)), { maxLength: 5 });
  const [names, programs] = [fc.constantFrom('git', 'g*', 'bin/git'), fc.constantFrom(...Object.keys(PROGRAMS))];
  check(
    fc.property(names, wanted, programs, given, (name, words, program, args) => {
      const present = ['*', ...args.flatMap((arg) => ARGUMENTS[arg])];
      const needed = words.flatMap((word) => (word === '-rf' ? ['-r', '-f'] : word));
      const expected = PROGRAMS[program].includes(name) && needed.every((word) => present.includes(word));
      assert.equal(matchesCommand([name, ...words], [program, ...args]), expected);
    }),
    20,
  );
});
