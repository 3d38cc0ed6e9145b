// The chosen claim or passage with its evidence, or else the guide to the open file.

const LISTED = 30;
const FIXES = {
  safe: ["History proves it: ", "skillcheck verify --fix"],
  unsafe: ["A guess: ", "skillcheck verify --fix --unsafe-fixes"],
  reviewed: ["A reviewer's replacement: ", "skillcheck review --fix"],
};

function drawExcerpt({ title, first, cited, lines }) {
  const indents = lines.filter((text) => text.trim()).map((text) => text.search(/\S/));
  const indent = Math.min(...indents, 200);
  const rows = lines.map((text, index) => {
    const row = element("span", first + index === cited ? "cited" : "", text.slice(indent) || " ");
    row.dataset.number = first + index;
    return row;
  });
  return [element("p", "place", title), element("pre", "excerpt", ...rows)];
}

function drawEvidence(steps) {
  const items = steps.map((step) => {
    const commit = step.commit && element("code", "commit", `commit ${step.commit}`);
    return element(
      "li", "", prose(step.note, " ", commit), step.place && element("p", "place", step.place),
      ...("excerpt" in step ? drawExcerpt(excerpts[step.excerpt]) : []),
    );
  });
  return items.length ? [label("Evidence"), element("ul", "evidence", ...items)] : [];
}

function drawFix({ before, after, how }) {
  const [why, command] = FIXES[how];
  return [
    label("Fix"),
    element("pre", "fix", element("del", "", before), after && element("ins", "", after)),
    element("p", "quiet", why, code(command)),
  ];
}

function drawAdvice(claim) {
  const place = code(`${claim.file.path}:${claim.line}`);
  if (claim.outcome === "unaccounted") {
    const near = (claim.near ?? []).map((name) => element("li", "", code(name)));
    return [
      ...(near.length ? [label("Nearest real names"), element("ul", "listing", ...near)] : []),
      label("What to do"),
      prose("Correct it at ", place, ", or record why it is absent with ", code("skillcheck review --names"), "."),
    ];
  }
  if (claim.outcome !== "refuted") return [];
  if (claim.rule === "wrong-code") return [label("Fix"), prose("Change the code, and leave the text as it is.")];
  const comment = code(`<!-- skillcheck: ignore ${claim.rule} -->`);
  return [label("Fix"), prose("None is known, so reword ", place, ". If the text is right, add ", comment, ".")];
}

function meaning({ outcome, reason }) {
  const meanings = {
    unaccounted: "The code lacks this name, and nothing explains why. It may be invented.",
    unknown: `No proof either way: ${reason.replace(/\.?$/, ".")}`,
    statement: "This statement was checked against the code.",
    name: "This name exists. That does not prove what the text says about it.",
  };
  return meanings[outcome] ?? reason;
}

function drawClaim(claim) {
  const facts = [claim.severity, claim.rule, `line ${claim.line}`].filter(Boolean).join(" · ");
  return element(
    "section", "claim",
    element("p", "facts", element("b", `badge ${claim.outcome}`, WORDS[claim.outcome]), quiet(facts)),
    Object.assign(element("h2", "subject", claim.subject), { dir: "auto" }),
    prose(meaning(claim)),
    ...(claim.fix ? drawFix(claim.fix) : []),
    ...drawEvidence(claim.evidence),
    ...(claim.fix ? [] : drawAdvice(claim)),
  );
}

// Beside a claim, the objection that became that claim is not repeated.
function drawPassage({ line, passage, reread }, claim = null) {
  const [title, sense] = ANSWERS[passage?.answer ?? "unread"];
  const isReviewers = ["contradicted", "wrong-code"].includes(claim?.rule);
  const objections = (passage?.objections ?? []).filter(({ words }) => !isReviewers || words !== claim.subject);
  const section = element(
    "section", "passage",
    element("p", "facts", element("b", "badge", title), quiet(`the passage at line ${line}`)),
    prose(sense),
    reread && prose(`Read it again: ${reread}`),
    ...objections.flatMap(({ words, why, fix, evidence }) => [
      Object.assign(element("h2", "subject", words), { dir: "auto" }),
      prose(why), ...(fix ? drawFix(fix) : []), ...drawEvidence(evidence),
    ]),
    ...(passage?.objections.length ? [] : drawEvidence(passage?.evidence ?? [])),
  );
  section.dataset.answer = passage?.answer ?? "unread";
  return section;
}

function drawDetail({ file, claim, block }) {
  if (!claim) return block ? [drawPassage(block)] : [];
  const others = worstFirst(claim.mark.claims).filter((other) => other !== claim);
  const around = blockAt(file, claim.line);
  const isAnswered = around?.reread || (around?.passage?.answer ?? "unread") !== "unread";
  return [claim, ...others].map(drawClaim).concat(isAnswered ? drawPassage(around, claim) : []);
}

function list(title, items) {
  if (!items.length) return [];
  const rest = items.length > LISTED && element("li", "quiet", `and ${items.length - LISTED} more`);
  const shown = items.slice(0, LISTED).map((item) => element("li", "", item));
  return [label(title), element("ul", "listing", ...shown, rest)];
}

function drawWorst(file) {
  const line = (item) => quiet(`line ${item.line} `);
  const links = (...outcomes) => file.claims
    .filter((claim) => outcomes.includes(claim.outcome) && matches(claim))
    .map((claim) => linkTo(toClaim(claim), line(claim), element("code", claim.outcome, claim.subject)));
  const reread = file.blocks.filter((block) => block.reread);
  byId("worst").replaceChildren(
    ...list("False in this file", links("refuted", "finding")),
    ...list("Unaccounted in this file", links("unaccounted")),
    ...list("To reread", reread.map((block) => linkTo(toBlock(file, block), line(block), block.reread))),
  );
}

function drawPanel() {
  const { file, claim, block, notice } = view;
  const stops = claims.filter(matches);
  const position = stops.indexOf(claim) + 1;
  const isOpen = Boolean(claim || block);
  byId("detail").replaceChildren(...drawDetail(view));
  byId("position").textContent = `${position ? number(position) : "–"} of ${number(stops.length)}`;
  byId("previous").disabled = byId("next").disabled = !stops.length;
  byId("notice").textContent = notice;
  byId("guide").hidden = isOpen;
  byId("close").hidden = byId("detail").hidden = !isOpen;
  byId("copy").hidden = !isOpen || !navigator.clipboard;
  byId("copy").textContent = "Copy link";
  byId("panel").classList.toggle("open", isOpen);
  byId("panel").scrollTop = 0;
  if (file && !isOpen) drawWorst(file);
}
