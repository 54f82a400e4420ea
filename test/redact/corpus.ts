import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprint } from '../../lib/base/text.ts';
import { redact } from '../../lib/redact/redact.ts';

// The corpus in test/fixtures/redaction/: a form on each line, with § for the secret and ⏎ for a line end.

/** A line's half follows from its text, so nobody chooses it. */
export const halfOf = (form: string): number => Number.parseInt(fingerprint(form).slice(0, 2), 16) % 2;

export function formsIn(name: 'secrets' | 'harmless'): string[] {
  const lines = readFileSync(join(__dirname, `../fixtures/redaction/${name}.txt`), 'utf8').split('\n');
  return lines.filter((line) => line !== '' && !line.startsWith('## '));
}

const [LOWER, DIGITS] = ['abcdefghijklmnopqrstuvwxyz', '0123456789'];
const LETTERS = LOWER + LOWER.toUpperCase();
const HEX = `${DIGITS}abcdef`;

/** Made at run time, so that no scanner finds a secret here, and the same for a form each time. */
export function valuesFor(form: string, seed: string = ''): string[] {
  let drawn = 0;
  const pick = (choices) => choices[Number.parseInt(fingerprint(`${drawn++}${seed}${form}`).slice(0, 8), 16) % choices.length];
  const random = (length, alphabet) => Array.from({ length }, () => pick(alphabet)).join('');
  const word = () => pick(['summer', 'dragon', 'falcon', 'orange', 'marble', 'tiger']);
  const capital = (text) => text[0].toUpperCase() + text.slice(1);
  const generated = [
    random(20, LETTERS + DIGITS),
    random(32, HEX),
    `${random(43, `${LETTERS}${DIGITS}+/`)}=`,
    random(40, `${LETTERS}${DIGITS}_-`).replace(/^-/, 'a'),
    [8, 4, 4, 4, 12].map((length) => random(length, HEX)).join('-'),
    random(24, LETTERS),
  ];
  if (/(["'])§\1/.test(form)) generated.push(random(32, `${LETTERS}${DIGITS}!@#$%^&*(-_=+)`));
  const chosen = [
    word() + random(2, DIGITS),
    `${capital(word())}20${random(2, DIGITS)}!`,
    `${capital(word())}#${random(3, DIGITS)}@${word()}`,
  ];
  return /pass|pw/i.test(form) ? [...generated, ...chosen] : generated;
}

export const fill = (form: string, value: string = ''): string => form.replaceAll('⏎', '\n').replace('§', () => value);

/** The values of which any five characters in a row are left. */
export function leaksOf(form: string, seed?: string): string[] {
  return valuesFor(form, seed).filter((value) => {
    const left = redact(fill(form, value));
    const pieces = Array.from({ length: value.length - 4 }, (_, start) => value.slice(start, start + 5));
    return pieces.some((piece) => left.includes(piece) && !form.includes(piece));
  });
}

export const isChanged = (form: string): boolean => redact(fill(form)) !== fill(form);
