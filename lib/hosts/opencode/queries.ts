// A position in a session is the time at which a part was made. A part changes until it is settled, so a session reaches only as
// far as its first part that is not: one of the latest reply's, while that is being written.

const UNSETTLED = `(
  SELECT coalesce(min(time_created), 1e18) FROM part
  WHERE message_id = (
      SELECT id FROM message WHERE session_id = ?1 AND data ->> 'role' = 'assistant' ORDER BY time_created DESC, id DESC LIMIT 1)
    AND (SELECT data ->> '$.time.completed' FROM message WHERE id = part.message_id) IS NULL
    AND (data ->> '$.state.status' IN ('pending', 'running') OR (data ->> 'type' = 'text' AND data ->> '$.time.end' IS NULL)))`;

export const REVISION = `
  SELECT time_updated AS changed,
    (SELECT coalesce(max(time_created), 0) FROM part WHERE session_id = ?1 AND time_created < ${UNSETTLED}) AS position
  FROM session WHERE id = ?1`;

/** Those after a position. Files' contents and the outputs of tools other than the shell stay in the database. */
export const PARTS = `
  SELECT p.time_created AS position, m.time_created AS time, m.data ->> '$.time.created' AS created,
    m.data ->> 'role' AS role, m.data ->> 'providerID' AS service, m.data ->> 'modelID' AS model, m.data ->> 'summary' = 1 AS isSummary,
    s.directory, s.parent_id IS NOT NULL AS isSubagent, s.permission,
    p.data ->> 'type' AS type, iif(p.data ->> 'type' = 'text' AND p.data ->> 'synthetic' IS NOT 1 AND p.data ->> 'ignored' IS NOT 1, p.data ->> 'text', NULL) AS text,
    p.data ->> '$.metadata.clawlike' AS noted, p.id, p.data ->> 'tool' AS tool, p.data ->> '$.state.status' AS status,
    json_remove(p.data -> '$.state.input', '$.content', '$.oldString', '$.newString') AS input, p.data ->> '$.state.error' AS error,
    p.data ->> '$.state.metadata.exit' AS exit, iif(p.data ->> 'tool' = 'bash', p.data ->> '$.state.metadata.output', NULL) AS output,
    p.data ->> 'tool' = 'bash' AND EXISTS (
      SELECT 1 FROM part WHERE message_id = m.data ->> 'parentID' AND data ->> 'synthetic' = 1
        AND data ->> 'text' = 'The following tool was executed by the user') AS isUsers,
    m.data ->> 'role' = 'user' AND m.time_created < (
      SELECT data ->> '$.time.completed' FROM message
      WHERE session_id = ?1 AND time_created < m.time_created AND data ->> 'role' = 'assistant' ORDER BY time_created DESC LIMIT 1) AS midTurn
  FROM part p JOIN message m ON m.id = p.message_id JOIN session s ON s.id = p.session_id
  WHERE p.session_id = ?1 AND p.time_created > ?2 AND p.time_created < ${UNSETTLED}
  ORDER BY p.time_created, p.id`;

export const PROMPT_TIMES = `
  SELECT data ->> '$.time.created' AS created, time_created AS position FROM message
  WHERE session_id = ?1 AND data ->> 'role' = 'user' ORDER BY time_created`;

export const SESSIONS = `SELECT id, directory, time_updated AS changed FROM session WHERE parent_id IS NULL AND time_updated >= ?1`;

export const SUBAGENTS = `
  WITH RECURSIVE below(id) AS (SELECT id FROM session WHERE parent_id = ?1 UNION SELECT s.id FROM session s JOIN below ON s.parent_id = below.id)
  SELECT id FROM below`;

/** A compaction's summary was made from the context before it. */
export const TOKENS = `
  SELECT iif(data ->> 'summary' = 1, 0, data ->> '$.tokens.total') AS tokens FROM message
  WHERE session_id = ?1 AND data ->> '$.tokens.total' > 0 ORDER BY time_created DESC LIMIT 1`;
