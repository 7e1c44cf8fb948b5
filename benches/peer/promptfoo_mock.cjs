// A promptfoo provider that answers from a file of rows or, given no rows, plays the judge.
const fs = require("node:fs");

module.exports = class {
  /** @param {{config?: {rows?: string}}} options */
  constructor({ config }) {
    const rows = config?.rows ? JSON.parse(fs.readFileSync(config.rows, "utf8")) : [];
    this.rows = new Map(rows.map((row) => [row.question, row]));
  }

  id() {
    return "mock";
  }

  /** @param {string} prompt */
  async callApi(prompt) {
    const row = this.rows.get(prompt);
    if (row) return { output: row.answer, cost: 0.001, tokenUsage: { prompt: 600, completion: 40, total: 640 }, metadata: { contexts: row.contexts } };
    if (prompt.includes("[Attributed]")) return { output: "The first sentence. [Attributed]\nThe second sentence. [Not Attributed]" };
    if (prompt.includes("verdict")) return { output: `Final verdict for each statement in order: Yes. ${prompt.length % 2 ? "Yes" : "No"}.` };
    return { output: "The first statement.\nThe second statement." };
  }
};
