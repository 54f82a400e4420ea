import { isRecord, parseJson } from '../../base/json.ts';
import { parseDocument } from '../../markdown/frontmatter.ts';

// Other memory tools keep their stores as JSON or YAML, each in a layout of its own. Read as markdown, one is a single long "rule".

const BY_NAME: [RegExp, string][] = [
  [/\.(?:json[cl5]?|ndjson)$/i, 'JSON'],
  [/\.ya?ml$/i, 'YAML'],
  [/\.toml$/i, 'TOML'],
];
const FIELD = /^[a-z_][\w-]*$/;
/** The start of a store shows what it is. */
const LINES_READ = 200;

/** The language of a file that holds data rather than prose, by its name or else by its text. */
export function dataLanguage(name: string, text: string): string | undefined {
  const named = BY_NAME.find(([pattern]) => pattern.test(name))?.[1];
  if (named) return named;
  if (/^\s*(?:\[\s*)?\{\s*"/.test(text) || Array.isArray(parseJson(text))) return 'JSON';
  return !/\.mdc?$/i.test(name) && isYaml(text) ? 'YAML' : undefined;
}

/** A list of rules under "Rules:" is valid YAML too, so it takes records, or a list under a field's name. */
function isYaml(text: string): boolean {
  const document = parseDocument(text);
  if (Object.keys(document.fields).length > 0 && document.body.trim() !== '' && !document.problem) return false;
  const lines = text.split('\n', LINES_READ).filter((line) => line.trimEnd() !== '---');
  const { data } = parseDocument(`---\ndata:\n${lines.map((line) => `  ${line}\n`).join('')}---\n`).fields;
  const isData = (value: unknown): value is object => isRecord(value) && Object.keys(value).every((key) => FIELD.test(key));
  if (Array.isArray(data)) return data.length > 0 && data.every((item) => isData(item) && Object.keys(item).length > 1);
  return isData(data) && Object.values(data).some((value) => Array.isArray(value) || isRecord(value));
}
