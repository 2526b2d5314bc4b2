import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { AIMessage } from '@langchain/core/messages';
import { tool } from '@langchain/core/tools';
import { Command, interrupt, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { ToolNode } from '@langchain/langgraph/prebuilt';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import Database from 'better-sqlite3';
import { emptyTool } from './empty-tool.js';

/** The least that LangGraph can do: one node, no model, and a new thread for each call, as long threads are slower. */
export function openLangGraph(folder) {
  mkdirSync(folder);
  const database = new Database(join(folder, 'checkpoints.db'));
  database.pragma('journal_mode = WAL');
  database.pragma('synchronous = FULL');
  const checkpointer = new SqliteSaver(database);
  const { description, schema, answer } = emptyTool;

  const graphOf = (run) =>
    new StateGraph(MessagesAnnotation)
      .addNode('tools', new ToolNode([tool(run, { name: 'change', description, schema })]))
      .addEdge(START, 'tools')
      .compile({ checkpointer });
  let serial = 0;

  const side = (graph, resume) => async () => {
    const args = { serial: ++serial };
    const options = { configurable: { thread_id: `thread-${serial}` }, durability: 'sync' };
    const request = new AIMessage({ content: '', tool_calls: [{ id: `call-${serial}`, name: 'change', args }] });
    const first = await graph.invoke({ messages: [request] }, options);
    const { messages } = resume ? await graph.invoke(new Command({ resume }), options) : first;
    return () => {
      assert.equal('__interrupt__' in first, resume !== undefined);
      assert.equal(messages.at(-1).content, answer(args));
    };
  };
  const asking = (input) => (interrupt(input) === 'approve' ? answer(input) : 'denied');
  return { change: side(graphOf(answer)), approved: side(graphOf(asking), 'approve'), close: () => database.close() };
}
