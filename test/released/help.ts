import { exits } from './records.ts';

/** What `--help` declares: each argument in its place, and each flag by its long name. */
export async function readHelp(box, command) {
  const { stdout } = await exits(box, 0, [...command.split(' ').slice(1), '--help']);
  const usage = stdout.split('\n', 1)[0];
  const described = new Map(entries(stdout, 'Arguments'));
  // `config` spells out its verbs there, and declares no argument of its own.
  const places = [...usage.matchAll(/([<[])([\w-]+)(\.\.\.)?[>\]]/g)].filter(([, , name]) => name !== 'options');
  const flags = entries(stdout, '(?!Arguments|Commands|Examples?)[A-Z][\\w ]*')
    .filter(([term]) => term.startsWith('-'))
    .map(([term, about]) => {
      const [, short, long, bracket] = /^(?:(-\w), )?(--[\w-]+)(?: ([<[]).*)?$/.exec(term);
      const takes = { '<': 'a value', '[': 'an optional value' }[bracket] ?? 'nothing';
      return [long, { takes, ...(short && { short }), ...valuesIn(about) }];
    });
  return {
    arguments: places.map(([, bracket, name, dots]) => ({
      name,
      required: bracket === '<',
      many: dots !== undefined,
      ...valuesIn(described.get(name) ?? ''),
    })),
    flags: Object.fromEntries(flags),
  };
}

function entries(help, title) {
  const section = [...help.matchAll(new RegExp(`^${title}:\\n((?: .*\\n)+)`, 'gm'))].map(([, body]) => body).join('');
  const lines = section.replace(/\n {8,}/g, ' ').matchAll(/^ +(\S.*?)(?: {2,}(.*))?$/gm);
  return [...lines].map(([, term, about = '']) => [term, about]);
}

function valuesIn(about) {
  const choices = /choices: ("[^"]*"(?:, "[^"]*")*)/.exec(about)?.[1];
  const fallback = /default: "?([\w-]+)/.exec(about)?.[1];
  return { ...(choices && { choices: JSON.parse(`[${choices}]`) }), ...(fallback && { default: fallback }) };
}
