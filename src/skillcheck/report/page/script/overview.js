// The headline, the filters and the list of files.

const HITS_OF_OTHER_FILES = 3;
const HITS_OF_OPEN_FILE = 100;

const boxes = [...byId("outcomes").querySelectorAll("input")];
const counted = (count, outcome) =>
  outcome === "finding" ? plural(count, WORDS.finding) : `${number(count)} ${WORDS[outcome]}`;

// How much of some files is proved, answered and unread.
function coverage(some) {
  const own = some.flatMap((file) => file.claims);
  const passages = some.flatMap((file) => file.passages);
  const answered = passages.filter((passage) => ANSWERS[passage.answer][2]).length;
  const unsupported = passages.filter((passage) => passage.answer === "unsupported").length;
  const apart = unsupported ? `${number(unsupported)} held without evidence, ` : "";
  return `${plural(countOf(own, "statement"), "statement")} proved. ` +
    `Of ${plural(passages.length, "passage")}, ${number(answered)} answered, ${apart}` +
    `${number(passages.length - answered - unsupported)} unread.`;
}

function drawHeadline() {
  const [refuted, others, unaccounted, names] = ["refuted", "finding", "unaccounted", "name"]
    .map((outcome) => countOf(claims, outcome));
  const total = claims.length - others;
  const among = `${plural(total, "claim")} in ${plural(files.length, "file")}`;
  const parts = [
    refuted
      ? `${number(refuted)} of ${among} ${refuted === 1 ? "is" : "are"} false`
      : `${among}${total ? ", none proved false" : ""}`,
    unaccounted && counted(unaccounted, "unaccounted"),
    others && counted(others, "finding"),
  ];
  byId("headline").textContent = (isFiltered ? "Filtered: " : "") + parts.filter(Boolean).join(", ");
  const questions = files.reduce((sum, file) => sum + file.unaccounted, 0);
  const sentences = [
    questions < unaccounted && `The unaccounted claims make ${plural(questions, "question")}.`,
    names && `${plural(names, "claim")} only ${names === 1 ? "shows" : "show"} that a name exists.`,
    files.length && coverage(files),
  ];
  byId("coverage").textContent = sentences.filter(Boolean).join(" ");
  for (const rule of [...new Set(claims.map((claim) => claim.rule))].sort()) {
    byId("rule").append(new Option(rule));
  }
  boxes.find((box) => box.value === "finding").parentNode.hidden = !others;
}

function drawFilters() {
  const sought = claims.filter(isSought);
  for (const box of boxes) {
    box.checked = !view.hidden.includes(box.value);
    box.parentNode.lastChild.value = number(countOf(sought, box.value));
  }
  byId("rule").value = view.rule;
  if (byId("search").value !== view.query) byId("search").value = view.query;
}

function readFilters() {
  const hidden = boxes.filter((box) => !box.checked).map((box) => box.value);
  return { hidden, rule: byId("rule").value, query: byId("search").value };
}

function listedFiles() {
  if (claims.every(matches) && !queryPattern()) return files;
  return files.filter((file) => file.claims.some(matches) || hitsIn(file).length);
}

function drawRow(file) {
  const shown = file.claims.filter(matches);
  const bar = element("span", "bar");
  const counts = element("span", "counts", !shown.length && "no claims");
  for (const outcome of OUTCOMES) {
    const count = countOf(shown, outcome);
    if (!count) continue;
    bar.appendChild(element("span", outcome)).style.flexGrow = count;
    counts.append(element("span", outcome, counted(count, outcome)), " ");
  }
  const cut = file.path.lastIndexOf("/") + 1;
  const path = element("span", "path", quiet(file.path.slice(0, cut)), element("b", "", file.path.slice(cut)));
  const link = Object.assign(linkTo(toFile(file), path, bar, counts), { className: "file" });
  link.ariaCurrent = file === view.file ? "page" : null;
  return element("li", "", link, drawHits(file));
}

function drawHits(file) {
  const hits = hitsIn(file);
  const most = file === view.file ? HITS_OF_OPEN_FILE : HITS_OF_OTHER_FILES;
  const links = hits.slice(0, most).map((block) => drawHit(file, block));
  if (hits.length > most) links.push(linkTo(toFile(file), "", quiet(`and ${number(hits.length - most)} more`)));
  return hits.length && element("ul", "hits", ...links.map((link) => element("li", "", link)));
}

function drawFiles() {
  const listed = listedFiles();
  const hits = listed.reduce((sum, file) => sum + hitsIn(file).length, 0);
  byId("files").replaceChildren(...listed.map(drawRow));
  byId("no-files").hidden = listed.length > 0 || !files.length;
  byId("overview-title").textContent = queryPattern()
    ? `In ${plural(hits, "passage")} of ${plural(listed.length, "file")}`
    : "Files, worst first";
}
