// The address holds the whole view, so links, reloads and the browser's history all restore it.
// It names a claim by its file and words, which last when the document is edited.

function addressOf(changes) {
  const { file, claim, block, hidden, rule, query } = { ...view, ...changes };
  const fields = {
    file: file?.path,
    claim: claim?.subject,
    at: claim?.key,
    line: block?.line,
    hide: hidden.join(),
    rule,
    q: query,
  };
  const given = Object.entries(fields).filter(([, value]) => value);
  return `#${new URLSearchParams(given)}`.replaceAll("%2F", "/").replaceAll("%2C", ",");
}

const toFile = (file) => ({ file, claim: null, block: null });
const toClaim = (claim) => ({ ...toFile(claim.file), claim });
const toBlock = (file, block) => ({ ...toFile(file), block });

function linkTo(changes, ...children) {
  const link = Object.assign(element("a", "", ...children), { href: addressOf(changes) });
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // it opens another window
    event.preventDefault();
    go(changes);
  });
  return link;
}

// A key is the hash of the claim's line, that of its heading, and a count among equals.
function likeness(claim, key) {
  const [line, heading] = key.split(".");
  const [ownLine, ownHeading] = claim.key.split(".");
  return 4 * (ownLine === line) + 2 * (ownHeading === heading) + (claim.key === key);
}

function findClaim(file, subject, key) {
  const named = claims.filter((claim) => claim.subject === subject);
  const isSameLine = (claim) => likeness(claim, key) >= 4;
  // If the file is gone, it may have been renamed.
  const [claim = null] = named
    .filter((each) => (file ? each.file === file : isSameLine(each)))
    .sort((a, b) => likeness(b, key) - likeness(a, key));
  if (!claim) return { claim, notice: `The link names ${subject}, a claim that is no longer here.` };
  const notice = "The linked line has changed or gone. This is the nearest claim with its words.";
  return { claim, notice: isSameLine(claim) ? "" : notice };
}

function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const file = files.find((each) => each.path === fields.get("file"));
  const lost = fields.has("file") && !file ? `${fields.get("file")} is not on this page.` : "";
  const { claim, notice } = fields.has("claim")
    ? findClaim(file, fields.get("claim"), fields.get("at") ?? "")
    : { claim: null, notice: lost };
  const rule = fields.get("rule");
  return {
    file: claim?.file ?? file ?? null,
    claim,
    block: file && !claim ? blockAt(file, Number(fields.get("line"))) : null,
    hidden: (fields.get("hide") ?? "").split(",").filter((outcome) => OUTCOMES.includes(outcome)),
    rule: claims.some((each) => each.rule === rule) ? rule : "",
    query: fields.get("q") ?? "",
    notice,
  };
}
