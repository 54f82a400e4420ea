import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { numberOf, parseJson, parseObject, parseObjectLines, recordOf, recordsOf } from '../../base/json.ts';
import { clientProvider } from '../client.ts';
import { fail, type ModelRequest, replyFromText } from '../provider.ts';

type Model = Record<string, unknown>;

const SMALL_MODEL = 'gpt-6-luna';

const FEATURES_OFF = [
  ...['hooks', 'plugins', 'apps', 'memories', 'skill_mcp_dependency_install', 'shell_snapshot'],
  ...['shell_tool', 'view_image', 'image_generation', 'goals', 'sleep_tool', 'tool_suggest'],
].flatMap((feature) => ['--disable', feature]);

/** Codex refuses a key that it does not know, so a version that has renamed one makes no call. */
const SETTINGS = {
  'agents.enabled': false,
  'tools.experimental_request_user_input.enabled': false,
  'tools.update_plan.enabled': false,
  web_search: 'disabled',
  notify: [],
  approval_policy: 'never',
  'skills.include_instructions': false,
  include_environment_context: false,
  include_permissions_instructions: false,
  project_doc_max_bytes: 0,
  model_reasoning_effort: 'low',
};

/** No switch removes `exec` and `apply_patch`: they come with a model's entry in the catalogue. So the call brings its own. */
const WITHOUT_TOOLS = {
  tool_mode: undefined,
  shell_type: 'disabled',
  apply_patch_tool_type: null,
  experimental_supported_tools: [],
  supports_search_tool: false,
  multi_agent_version: undefined,
  model_messages: undefined,
  base_instructions: '',
  // The faster tier uses more of the user's quota.
  service_tiers: [],
  default_service_tier: undefined,
};

/** For a model of another service, of which the catalogue knows nothing. */
const PLAIN = { use_responses_lite: false, support_verbosity: false, comp_hash: undefined, upgrade: null };

export const codex = clientProvider('codex', {
  smallModel: SMALL_MODEL,
  async call({ folder, run, failure }, request) {
    const { system, prompt, schema, ranOn } = request;
    const [listed, known] = await Promise.all([run(['mcp', 'list', '--json', ...FEATURES_OFF]), run(['debug', 'models'])]);
    const servers = parseJson(listed.stdout);
    if (!Array.isArray(servers) || known.code !== 0) return failure(listed.stderr + known.stderr);
    const model = chooseModel(recordsOf(parseObject(known.stdout)?.models), request);
    if (!model) return fail('setup', 'codex lists no small model; set "provider" and "model"');

    const saved = (name: string, text: string): string => {
      writeFileSync(join(folder, name), text);
      return join(folder, name);
    };
    const settings = {
      ...SETTINGS,
      ...Object.fromEntries(recordsOf(servers).map(({ name }) => [`mcp_servers.${name}.enabled`, false])),
      ...(ranOn && { model_provider: ranOn.service }),
      model_catalog_json: saved('models.json', JSON.stringify({ models: [{ ...model, ...WITHOUT_TOOLS }] })),
      // For some models the file is sent twice, so it only displaces the client's own instructions.
      model_instructions_file: saved('instructions.md', 'Answer in JSON.'),
      developer_instructions: system,
    };
    const args = [
      ...['exec', '--ephemeral', '--skip-git-repo-check', '--json', '--sandbox', 'read-only', ...FEATURES_OFF],
      ...[`--model=${model.slug}`, '--output-schema', saved('schema.json', JSON.stringify(schema))],
      ...Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${JSON.stringify(value)}`]),
    ];
    const { stdout, stderr } = await run([...args, '-'], { input: prompt });

    const events = parseObjectLines(stdout);
    const end = events.findLast(({ type }) => type === 'turn.completed' || type === 'turn.failed');
    if (end?.type !== 'turn.completed') return failure(String(recordOf(end?.error).message ?? stderr));
    const answer = events.map(({ item }) => recordOf(item)).findLast(({ type }) => type === 'agent_message');
    const { input_tokens: input, output_tokens: output } = recordOf(end.usage);
    return replyFromText(answer?.text, {
      model: String(model.slug),
      inputTokens: numberOf(input),
      outputTokens: numberOf(output),
    });
  },
});

/** Another service than OpenAI's is only known to have the model that the session ran on. */
function chooseModel(models: Model[], { model, ranOn }: ModelRequest): Model | undefined {
  const slug = ranOn && ranOn.service !== 'openai' ? ranOn.model : model;
  const exact = models.find((one) => one.slug === slug);
  if (exact) return exact;
  if (slug === SMALL_MODEL) return models.find((one) => one.visibility === 'list' && /-(?:luna|mini)$/.test(String(one.slug)));
  return models[0] && { ...models[0], ...PLAIN, slug };
}
