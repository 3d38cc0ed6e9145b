// The files with their claims, marks and blocks, and the view of them that the address describes.

const { files, excerpts, notes, isFiltered } = JSON.parse(byId("data").textContent);
const claims = files.flatMap((file) => file.claims);

// Each outcome in words, the worst first.
const WORDS = {
  refuted: "false",
  finding: "other finding",
  unaccounted: "unaccounted",
  unknown: "unknown",
  statement: "proved",
  name: "name only",
};
const OUTCOMES = Object.keys(WORDS);

// Each state of a passage: its label, its meaning, and whether it counts as answered.
const ANSWERS = {
  unread: ["unread", "Nothing has checked this prose.", false],
  lapsed: ["answer lapsed", "What its answer rested on has changed, so it is unread again.", false],
  unsupported: ["holds, without evidence", "The answer rests on nothing, so it is no check.", false],
  holds: ["reviewed: holds", "A reviewer found it true. The answer lapses if this code changes.", true],
  false: ["reviewed: false", "A reviewer found it at odds with the code.", true],
  "code-wrong": ["reviewed: the code is wrong", "A reviewer found the text right, and the code at fault.", true],
  unclear: ["reviewed: unclear", "A reviewer could not decide it.", true],
  "no-claim": ["reviewed: claims nothing", "A reviewer found nothing in it to check.", true],
};

// What is shown (`file`, and a `claim` or a `block` in it) and the filters (`hidden`, `rule`, `query`).
const view = { file: null, claim: null, block: null, hidden: [], rule: "", query: "", notice: "" };

const gravity = (claim) => OUTCOMES.indexOf(claim.outcome);
const countOf = (some, outcome) => some.filter((claim) => claim.outcome === outcome).length;
const isSought = (claim) => ["", claim.rule].includes(view.rule) && holdsQuery(claim.subject);
const matches = (claim) => !view.hidden.includes(claim.outcome) && isSought(claim);
const worstFirst = (some) => some.filter(matches).sort((a, b) => gravity(a) - gravity(b));
const blockAt = (file, line) => file.blocks.findLast((block) => block.line <= line) ?? null;

// A mark is the text of one or more claims. Markup may cut it into several pieces.
function readMarks(file) {
  const marks = new Map();
  for (const piece of file.article.querySelectorAll("[data-claims]")) {
    const key = piece.dataset.claims;
    if (!marks.has(key)) {
      marks.set(key, { pieces: [], claims: key.split(" ").map((index) => file.claims[index]) });
    }
    marks.get(key).pieces.push(piece);
  }
  for (const mark of marks.values()) for (const claim of mark.claims) claim.mark = mark;
  return marks;
}

// A block is a paragraph, heading, table row or fence.
function readBlocks(file) {
  file.blocks = [...file.article.querySelectorAll("[data-line]")].map((node) => {
    const text = [...(node.cells ?? [node])].map((part) => part.textContent).join(" | ");
    return { node, text, line: Number(node.dataset.line) };
  });
  for (const passage of file.passages) {
    const block = blockAt(file, passage.line);
    if (block?.node.dataset.answer) block.passage = passage;
  }
  for (const { line, reason } of file.reread) {
    const block = blockAt(file, line);
    if (block) block.reread = reason;
  }
}

document.querySelectorAll("article").forEach((article, index) => {
  const file = Object.assign(files[index], { index, article });
  file.marks = readMarks(file);
  readBlocks(file);
  for (const claim of file.claims) claim.file = file;
});
claims.forEach((claim, index) => (claim.index = index));
