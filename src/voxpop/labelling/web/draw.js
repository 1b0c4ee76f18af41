// Put the server's view on the page. Users' text only ever becomes text nodes.

export const byId = (id) => document.getElementById(id);

const REASONS = {
  random: "Drawn at random, to measure the model.",
  shared: "Everyone labels this one, to measure agreement.",
  active: "Chosen because the model can learn from it.",
};

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function drawView({ item, own, shares, learnedFrom, rules }, labeller) {
  const counts = Object.entries(shares).filter(([, count]) => count);
  byId("progress").textContent = [
    `You have labelled ${own}`,
    counts.length && `in all ${counts.map(([share, count]) => `${count} ${share}`).join(", ")}`,
    learnedFrom && `retrained on ${learnedFrom}`,
  ].filter(Boolean).join(" · ");
  byId("change-name").replaceChildren(element("kbd", {}, "@"), ` ${labeller}`);
  byId("rules").textContent = rules;
  byId("reason").textContent = item ? REASONS[item.share] : "";
  byId("posts").replaceChildren(...(item ? item.posts.map(drawPost) : ["There is nothing left for you to label."]));
  document.querySelector("mark")?.scrollIntoView({ block: "center" });
}

function drawPost({ number, answered, quoted, parts: [before, span, after] }, _, posts) {
  const own = span !== undefined;
  const heading = `${number === 1 ? "Opening post" : `Post ${number}`}${answered ? " · the one that it follows" : ""}`;
  return element(
    "article",
    { className: own ? "own" : "" },
    posts.length > 1 ? element("small", {}, heading) : "",
    quoted && element("blockquote", {}, quoted),
    element("p", {}, before, ...(own ? [element("mark", {}, span), after] : [])),
  );
}

// `answers` holds null for unknown, and nothing for a question that is still open.
export function drawQuestions({ item, questions }, answers, step, choose) {
  const drawQuestion = ({ name, text, options }, at) =>
    element(
      "fieldset",
      { ariaCurrent: at === step ? "step" : null },
      element("legend", {}, at === 0 && item.target ? `Sentiment toward ${item.target}` : text),
      ...options.map(({ key, text, value }) =>
        element(
          "button",
          {
            type: "button",
            className: [item.hint[name]].flat().includes(value) ? "guess" : "",
            ariaPressed: [answers[name]].flat().includes(value),
            onclick: () => choose(at, value),
          },
          key && element("kbd", {}, key),
          ` ${text}`,
        ),
      ),
    );
  const focused = [...byId("questions").querySelectorAll("button")].findIndex((each) => each.matches(":focus-visible"));
  byId("questions").replaceChildren(...(item ? questions.map(drawQuestion) : []));
  byId("questions").querySelectorAll("button")[focused]?.focus();
}
