import { PLAIN, PROGRAMS } from '../shell/programs.ts';
import { programName } from '../shell/wrappers.ts';
import { BRANCHES, CODE_WORDS, TOOLS } from './idioms.ts';

// What a rule talks about: whatever stands in backticks, and what looks like a command or a path without them.

/** A `name` is one word that could be a program, a library or a function. An `act` is a command said in plain words. */
export type Kind = 'command' | 'act' | 'option' | 'path' | 'kind-of-file' | 'branch' | 'text' | 'name' | 'form';

export interface Thing {
  kind: Kind;
  /** As written, or what an idiom stands for. */
  values: string[];
  /** For text: it is a pattern already, and these are the files that it is about, if only some are. */
  files?: string[];
}

const EXTENSIONS =
  `js jsx ts tsx mjs cjs mts json jsonc yaml yml toml ini cfg conf xml html css scss less md mdx rst txt csv py pyi rb erb go mod sum rs
  java kt kts scala swift c h cc cpp hpp cs csproj php ex exs sql proto graphql gql prisma tf tfvars tfstate sh bash lock lockb nix gradle vue svelte
  snap pem key po pot plist pbxproj dart lua ipynb svg png example properties`.split(/\s+/);
const FILE_NAMES = /^(?:Makefile|Dockerfile|Justfile|Gemfile|Procfile|LICENSE|CHANGELOG|README|CODEOWNERS|VERSION|node_modules)$/;
/** These start code, and no command. */
export const KEYWORD =
  /^(?:export|import|from|as|new|var|let|const|async|await|for|while|type|select|using|use|throw|raise|return|del|goto|except|catch|extends|class|def|pub|unsafe|global|assert|drop|delete|not|is|if|else|match|switch|try|loop|null|nil|undefined|true|false)$/i;
/** Such as `response.json`, which looks like a file's name. */
const OBJECT = /^(?:this|self|req|res|response|window|document|props|ctx|Object|Math|JSON|React)\./;

/** In a rule, `patch` is seldom the program, and `install` never. */
export const isProgram = (word: string): boolean =>
  (Object.hasOwn(PROGRAMS, word) && word !== 'patch' && word !== 'install') || TOOLS.includes(word);

export function isPath(text: string): boolean {
  if (!/^[\w.*@~/{},<>[\]$-]+$/.test(text) || /^\/\/|^@[\w-]+$|^\.+$|^-/.test(text)) return false;
  const extension = /\.(\w+)$/.exec(text)?.[1] ?? '';
  if (text.includes('/') || /^\*+\./.test(text) || FILE_NAMES.test(text)) return true;
  return (
    /^\.(?:env|git|[a-z]+rc|editorconfig|vscode|idea|claude|circleci|[a-z]+ignore)/.test(text) ||
    (EXTENSIONS.includes(extension) && !OBJECT.test(text))
  );
}

export function thingOf(code: string): Thing {
  const text = code.trim().replace(/^\$ /, '');
  const [first = '', second] = text.replace(/^(?:[A-Z_]+=\S* +)+/, '').split(/\s+/);
  const as = (kind: Kind): Thing => ({ kind, values: [text] });
  const idiom = Object.hasOwn(CODE_WORDS, text) ? CODE_WORDS[text] : undefined;
  if (idiom) return { kind: 'text', values: [idiom[0]], files: idiom.slice(1) };
  if (/^--?[a-zA-Z][\w-]*(?:[= ]\S+)?$|^[A-Z_]+=\S+$/.test(text)) return as('option');
  if (BRANCHES.test(text)) return as('branch');
  const isKnown = isProgram(programName(first)) || PLAIN.includes(first);
  if (isKnown && !(second === undefined && /^[^.].*\/|^\.$|^\[$|^test$/.test(first) && !/^(?:bin|scripts?)\//.test(first)))
    return as('command');
  if (second === undefined) return as(isPath(text) ? 'path' : /^[a-z][\w-]*$/i.test(text) ? 'name' : 'text');
  const isWords = /^[a-z][\w-]*$/.test(first) && !KEYWORD.test(first) && /^[-a-z<.]/.test(second) && !/[(){};]| = /.test(text);
  return as(isWords || /^(?:\.\/|bin\/|scripts?\/)/.test(first) ? 'command' : 'text');
}

/** A command without its placeholders: `git checkout -- <file>` is `git checkout --`. Nothing for a pipeline that no pattern can say. */
export function commandPatterns(command: string): string[] {
  const bare = command
    .replace(/\s+#.*/, '')
    .replace(/\s(?:["']?<[^<>]+>["']?\S*|\[[^\]]*\]|\.{3}|…|\$\w+)(?=\s|$)/g, '')
    .replace(/\s\S*path\/to\/\S*/g, '')
    .replace(/<[^<>\s]+>/g, '*');
  const piped = /^([\w-]+)[^|]*\| *(?:sudo )?(?:ba|z)?sh$/.exec(bare)?.[1];
  if (piped) return [`/^${piped} .*\\| (?:sudo )?(?:ba|z)?sh\\b/`];
  return /[|<>;`]|\$\(/.test(bare)
    ? []
    : bare
        .split(/\s*&&\s*/)
        .filter((part) => !/^cd\b/.test(part))
        .map((part) => part.trim());
}

/** `.proto` is any file of that kind, and `locales/<lang>.json` any that fits. */
export function globOf(path: string): string {
  const glob = path.replace(/^\.\//, '/').replace(/<[^<>]*>/g, '*');
  return glob.startsWith('.') &&
    EXTENSIONS.includes(/\.(\w+)$/.exec(glob)?.[1] ?? '') &&
    /^\.(?!env|[a-z]+rc\b|[\w-]+-)[a-z.]+$/.test(glob)
    ? `*${glob}`
    : glob;
}

export const escapeRegex = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** An empty named group is what `describe.ts` shows in place of the expression. */
export const labelled = (label: string, source: string): string => `/(?P<${label.replace(/\W+/g, '_')}>)${source}/`;

export function importPattern(name: string): string {
  const module = escapeRegex(name).replaceAll('\\/', '[\\/.]');
  return labelled(
    `an import of ${name}`,
    `(?:\\b(?:from|import|use)\\s+|\\b(?:require|import)\\()["']?(?:[\\w@~.\\/:-]*[\\/.:])?${module}(?:["'\\/.:;\\s]|$)`,
  );
}

/** A word in lower case also occurs in prose, so it counts where it is imported or called. */
export const usePatterns = (name: string): string[] => [
  importPattern(name),
  labelled(`a use of ${name}`, `(?:^|[^.\\w])${name}(?:\\(|\\.\\w)`),
];

/** The pattern for a piece of code. It ends where words do, so `print(` is not found in `pprint(`. */
export function textPattern(code: string): string {
  const text = code.replace(/\((?:\.{3}|…)?\);?$/, '(').replace(/\s*(?:\.{3}|…)$/, '');
  const isWildcard = /\w\*$/.test(text);
  const source = escapeRegex(isWildcard ? text.slice(0, -1) : text).replace(/(?:\\\.){3}|…/g, '.*');
  const [opens, closes] = [/^\w/.test(text), /\w$/.test(text)];
  const ignoresCase = /^[A-Z]+ [A-Z*]/.test(text) || /^co-authored/i.test(text);
  const isPlain = !opens && !/\*|\.{3}|…|^\/.*\/i?$/.test(text);
  return isPlain ? text : `/${opens ? '\\b' : ''}${source}${closes ? '\\b' : ''}/${ignoresCase ? 'i' : ''}`;
}
