// Text from the repository enters the page only as text nodes, through `element`.

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

const number = (count) => count.toLocaleString("en");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const label = (text) => element("h2", "label", text);
const quiet = (text) => element("span", "quiet", text);
const code = (text) => element("code", "", text);
const prose = (...children) => Object.assign(element("p", "", ...children), { dir: "auto" });
