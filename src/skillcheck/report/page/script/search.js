// The search reads all the text, since the browser's own sees only the open document.

const AROUND = 28;

let compiled = { query: "", pattern: null };

// In any letter case, and wherever a line wraps.
function queryPattern() {
  if (compiled.query !== view.query) {
    const words = view.query.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").split(/\s+/);
    compiled = { query: view.query, pattern: words[0] ? new RegExp(words.join("\\s+"), "gi") : null };
  }
  return compiled.pattern;
}

const holdsQuery = (text) => !queryPattern() || text.search(queryPattern()) >= 0;
const hitsIn = (file) => (queryPattern() ? file.blocks.filter((block) => holdsQuery(block.text)) : []);

function drawHit(file, block) {
  const [found] = block.text.matchAll(queryPattern());
  const [start, end] = [found.index, found.index + found[0].length];
  const before = (start > AROUND ? "…" : "") + block.text.slice(Math.max(0, start - AROUND), start);
  const after = block.text.slice(end, end + AROUND) + (block.text.length > end + AROUND ? "…" : "");
  const [claim] = worstFirst(file.claims.filter((each) => block.node.contains(each.mark.pieces[0])));
  const words = element("bdi", "", before, element("mark", "", found[0]), after);
  return linkTo(claim ? toClaim(claim) : toBlock(file, block), quiet(`${block.line} `), words);
}

// A match may run across marks, so it is found in the block's text and then placed in its nodes.
function rangesIn(block) {
  const walker = document.createTreeWalker(block.node, NodeFilter.SHOW_TEXT);
  const nodes = [];
  let text = "";
  while (walker.nextNode()) {
    nodes.push({ node: walker.currentNode, start: text.length });
    text += walker.currentNode.data;
  }
  const point = (offset) => {
    const { node, start } = nodes.findLast((each) => each.start <= offset);
    return [node, offset - start];
  };
  return [...text.matchAll(queryPattern())].map((found) => {
    const range = new Range();
    range.setStart(...point(found.index));
    range.setEnd(...point(found.index + found[0].length));
    return range;
  });
}

function highlightHits(file) {
  const highlight = CSS.highlights && new Highlight();
  for (const range of hitsIn(file).flatMap(rangesIn)) highlight?.add(range);
  CSS.highlights?.set("hit", highlight);
}
