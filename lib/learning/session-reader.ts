import { textField } from '../markdown/frontmatter.ts';
import { type ModelSettings, readerOfSession } from '../model/reader.ts';
import { leaveNoticeOnce } from '../project/notices.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { agentOf } from '../sessions/agent.ts';
import type { Session } from '../sessions/session-file.ts';

/** The settings for any model call that is shown this session. If none may be made, the user is told why, once. */
export function sessionReader(project: Project, settings: Settings, { fields, turns }: Session): ModelSettings {
  const [agent, service, model] = [agentOf(fields), textField(fields.service), textField(fields.model)];
  const reader = readerOfSession(settings, agent, service && model ? { service, model } : undefined);
  // What a session runs on may be known only from its first reply.
  if (reader.unread && turns.some(({ role }) => role === 'assistant')) {
    const notice = `A ${agent} session was left to built-in extraction, since ${reader.unread}. To have a model read such sessions: clawlike config set provider NAME`;
    leaveNoticeOnce(project, notice, notice);
  }
  return reader;
}
