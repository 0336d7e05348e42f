// Drives a server with the official TypeScript client: node official-client.js ERA PYTHON SERVER CALLS
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [era, command, server, calls] = process.argv.slice(2);
const mode = { handshake: "legacy", auto: "auto", stateless: { pin: "2026-07-28" } }[era];
const client = new Client({ name: "official", version: "1" }, { versionNegotiation: { mode } });
await client.connect(new StdioClientTransport({ command, args: [server], env: process.env }));
const report = {
  tools: (await client.listTools()).tools.length,
  prompts: (await client.listPrompts()).prompts.length,
  resources: (await client.listResources()).resources.length,
  results: [],
};
for (const [name, given] of JSON.parse(calls)) report.results.push(await client.callTool({ name, arguments: given }));
await client.close();
console.log(JSON.stringify(report));
