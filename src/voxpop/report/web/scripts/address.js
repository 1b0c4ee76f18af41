// The address holds the view, so that every view has a link and the Back button works.

const byId = (id) => document.getElementById(id);
const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const addressOf = (view) =>
  "#" + new URLSearchParams(Object.entries(view).filter(([, value]) => value !== undefined && value !== ""));

/** Strings become text nodes, so nothing that a reviewer wrote is ever read as markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
