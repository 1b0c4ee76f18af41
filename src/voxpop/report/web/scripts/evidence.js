// The quotes that a view selects. report/evidence.py writes the data, with offsets in code points.

const SIDES = ["negative", "neutral", "positive"];
const sideName = (side) => SIDES[side + 1];

let loaded;
/** Parsed when it is first needed, so that its size does not slow the page's opening. */
function evidence() {
  if (!loaded) {
    loaded = JSON.parse(byId("evidence-data").textContent);
    loaded.letters = loaded.passages.text.map((text) => (/[\ud800-\udbff]/.test(text) ? Array.from(text) : text));
  }
  return loaded;
}

function textOf(passage, start, end) {
  const part = evidence().letters[passage].slice(start, end);
  return Array.isArray(part) ? part.join("") : part;
}

function quoteOf(opinion) {
  const { passage, quoteStart, quoteEnd } = evidence().opinions;
  return textOf(passage[opinion], quoteStart[opinion], quoteEnd[opinion]);
}

const folded = (text) => text.toLowerCase().replace(/[‘’]/g, "'");
const searchable = () => (evidence().folded ??= evidence().opinions.passage.map((_, at) => folded(quoteOf(at))));
const pointOf = (view) =>
  evidence().points.find(([aspect, side, name]) => aspect === view.aspect && side === view.of && name === view.point);

/** One entry for each document and aspect, as the counts have it: the numbers of its opinions, the best first. */
function select(view) {
  const { opinions, passages, aspects, grids } = evidence();
  const tests = [];
  if (view.aspect) {
    const aspect = aspects.indexOf(view.aspect);
    tests.push((at) => opinions.aspect[at] === aspect);
  }
  if (view.side) {
    // A neutral vote can also be a tie between praise and complaint.
    const vote = SIDES.indexOf(view.side) - 1;
    tests.push((at) => opinions.vote[at] === vote && (vote === 0 || opinions.side[at] === vote));
  }
  for (const { key } of grids.filter((grid) => view[grid.key])) {
    tests.push((at) => passages[key][opinions.passage[at]] === Number(view[key]));
  }
  if (view.since) tests.push((at) => (passages.period?.[opinions.passage[at]] ?? -1) >= Number(view.since));
  for (const word of folded(view.q ?? "").split(/\s+/).filter(Boolean)) {
    const quotes = searchable();
    tests.push((at) => quotes[at].includes(word));
  }

  const entries = new Map();
  for (const at of view.point ? (pointOf(view)?.[4] ?? []) : opinions.passage.keys()) {
    if (tests.every((test) => test(at))) {
      const key = passages.document[opinions.passage[at]] * aspects.length + opinions.aspect[at];
      entries.get(key)?.push(at) ?? entries.set(key, [at]);
    }
  }
  return [...entries.values()];
}

/** The view's count among all documents, if the report's tables have it. */
function fullCount(view) {
  const { counts, grids, leading } = evidence();
  const keys = [...grids.map((grid) => grid.key), "since"].filter((key) => view[key]);
  if (view.q || keys.length > (leading.includes(view.aspect) ? 1 : 0)) return undefined;
  if (view.point) return keys.length || view.side ? undefined : pointOf(view)?.[3];
  const [key = "all"] = keys;
  const within = (place) => (key === "since" ? place >= Number(view.since) : place === Number(view[key] ?? 0));
  return (counts[key === "since" ? "period" : key] ?? [])
    .filter(([aspect, place]) => (!view.aspect || aspect === view.aspect) && within(place))
    .flatMap((row) => row.slice(2).filter((_, side) => !view.side || SIDES[side] === view.side))
    .reduce((sum, number) => sum + number, 0);
}

function captionOf(passage) {
  const [id, item, rating, date] = evidence().passages.facts[passage];
  return [item, rating && `rated ${rating}`, date, `id ${id}`].filter(Boolean).join(" · ");
}
