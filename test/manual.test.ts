import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { describeSetting, SETTING_KEYS } from '../lib/project/settings-schema.ts';
import { PACKAGE } from './support/sandbox.ts';

const read = (path) => readFileSync(join(PACKAGE, path), 'utf8');

test('the table of settings is what the schema says', () => {
  const rows = SETTING_KEYS.map((key) => {
    const { fallback, expects, about, variable, personal } = describeSetting(key);
    return `| \`${key}\`${personal ? ' †' : ''} | ${fallback} | ${expects} | ${about}${variable ? ` (\`${variable}\`)` : ''} |`;
  });
  assert.ok(read('docs/commands.md').includes(rows.join('\n')), `docs/commands.md should hold:\n${rows.join('\n')}`);
});

test('the manual names every command', () => {
  const commands = Array.from(read('lib/commands/main.ts').matchAll(/^ {4}(\w+): \(\) =>/gm), ([, name]) => name);
  assert.ok(commands.length > 20);
  assert.deepEqual(
    commands.filter((name) => !new RegExp(`\`${name}[ \`]`).test(read('docs/commands.md'))),
    [],
  );
});

test('every link between pages leads to a page and a heading', () => {
  const pages = ['README.md', ...readdirSync(join(PACKAGE, 'docs')).map((name) => `docs/${name}`)];
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\(([\w./-]+\.md)(?:#([\w-]+))?\)/g)].flatMap(([link, file, anchor]) => {
      const path = join(dirname(page), file);
      if (!existsSync(join(PACKAGE, path))) return `${page}: ${link}`;
      const anchors = read(path)
        .match(/^#+ .*/gm)
        .map((heading) =>
          heading
            .toLowerCase()
            .replace(/^#+ |[^\w -]/g, '')
            .replaceAll(' ', '-'),
        );
      return anchor && !anchors.includes(anchor) ? `${page}: ${link}` : [];
    }),
  );
  assert.deepEqual(broken, []);
});

test('the scripts use nothing that bash 3.2 or the BSD tools lack', () => {
  const NEWER =
    /\b(?:mapfile|readarray|coproc|EPOCH\w+|BASHPID|jq|python3?|realpath|timeout|setsid|flock)\b|(?:declare|local) -\w*[Ang]|\$\{\w+(?:,|\^|@[A-Za-z])|\|&|&>>|;;?&|\[-\d+\]|read [^\n]*-[Ni] |\[\[? -v |readlink -f|stat -c|sed -[ir]|grep -\w*P|-printf|xargs -\w*[rd]|date -d/;
  const scripts = [
    'bin/clawlike',
    ...readdirSync(join(PACKAGE, 'hooks'), { recursive: true })
      .filter((name) => name.endsWith('.sh'))
      .map((name) => `hooks/${name}`),
  ];
  const lines = scripts.flatMap((path) =>
    read(path)
      .split('\n')
      .filter((line) => !/^\s*#/.test(line)),
  );
  assert.deepEqual(
    lines.filter((line) => NEWER.test(line)),
    [],
  );
  assert.match(`echo $\{name,,}`, NEWER);

  // In bash 3.2 a substitution takes quadratic time: 300 ms on a payload of 1.7 KB. This one holds a session's id.
  const substituted = lines.flatMap((line) => Array.from(line.matchAll(/\$\{(\w+)\//g), ([, name]) => name));
  assert.deepEqual(substituted.sort(), ['value']);
});
