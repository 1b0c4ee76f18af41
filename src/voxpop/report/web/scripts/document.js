// A quote inside its whole review or thread.

function opinionsIn(wanted) {
  const { opinions } = evidence();
  const found = new Map(wanted.map((passage) => [passage, []]));
  opinions.passage.forEach((passage, at) => found.get(passage)?.push(at));
  return found;
}

/** The text, with each opinion's span coloured and named. A span with two aspects is shown once. */
function annotated(passage, own, chosen) {
  const { opinions, aspects } = evidence();
  const parts = [];
  let done = 0;
  for (const [start, together] of [...Map.groupBy(own, (at) => opinions.start[at])].sort(([a], [b]) => a - b)) {
    if (start < done) continue;
    const [at] = together;
    const [cueEnd, end, side] = [start + opinions.cue[at], opinions.end[at], sideName(opinions.side[at])];
    const names = together.map((each) => aspects[opinions.aspect[each]]).join(", ");
    const span = element(
      "span",
      { className: `segment ${side}${together.includes(chosen) ? " chosen" : ""}`, title: `${names}: ${side}` },
      cueEnd > start && element("span", { className: "cue" }, textOf(passage, start, cueEnd)),
      textOf(passage, cueEnd, end),
    );
    if (names !== "other") span.dataset.aspects = names;
    parts.push(textOf(passage, done, start), span);
    done = end;
  }
  const text = element("p", {});
  for (const part of [...parts, textOf(passage, done)]) text.append(part);
  return text;
}

function showDocument(chosen) {
  const { opinions, passages, threadLengths, noun } = evidence();
  const home = opinions.passage[chosen];
  const thread = passages.thread?.[home];
  const wanted = thread === undefined ? [home] : [...passages.thread.keys()].filter((at) => passages.thread[at] === thread);
  const shown = document.createDocumentFragment();
  const gap = (posts) => posts > 0 && shown.append(element("p", { className: "muted" }, `${counted(posts, "post")} not shown`));
  let next = 0;
  for (const [passage, own] of opinionsIn(wanted)) {
    if (thread !== undefined) {
      gap(passages.place[passage] - next);
      next = passages.place[passage] + 1;
    }
    const cut = passages.whole[passage] ? "" : ` · part ${passages.part[passage] + 1} of a long ${noun}`;
    const caption = element("p", { className: "muted" }, captionOf(passage) + cut);
    shown.append(element("article", {}, caption, annotated(passage, own, chosen)));
  }
  if (thread !== undefined) gap(threadLengths[thread] - next);
  byId("panel-title").textContent = `In its ${thread === undefined ? noun : "thread"}`;
  byId("passages").replaceChildren(shown);
}
