// Tools of which a project normally picks one, so that choosing one retires the others.
// Those in the first list are also programs that a guard can name.
const PROGRAMS = [
  'npm pnpm yarn bun',
  'pip poetry uv pipenv conda pdm',
  'jest vitest mocha ava jasmine',
  'eslint biome oxlint tslint',
  'flake8 pylint ruff',
  'webpack vite parcel rollup rspack',
  'cypress playwright selenium puppeteer',
  'mvn maven gradle',
  'docker podman',
  'terraform tofu pulumi',
  'mypy pyright',
];
const OTHERS = [
  'tabs spaces',
  'pytest unittest',
  'postgres postgresql mysql mariadb mongodb',
  'prisma drizzle typeorm sequelize',
];

const SAME_TOOL: Record<string, string> = { postgresql: 'postgres', maven: 'mvn' };
const FAMILY = new Map(
  [...PROGRAMS, ...OTHERS].flatMap((family, index) => family.split(' ').map((tool) => [tool, index] as const)),
);

export function isKnownTool(word: string): boolean {
  return FAMILY.has(word);
}

export function isKnownProgram(word: string): boolean {
  return (FAMILY.get(word) ?? PROGRAMS.length) < PROGRAMS.length;
}

export function areRivals(one: string, other: string): boolean {
  return FAMILY.has(one) && FAMILY.get(one) === FAMILY.get(other) && (SAME_TOOL[one] ?? one) !== (SAME_TOOL[other] ?? other);
}
