// The selected quotes as a CSV file.

/** An apostrophe keeps a text from becoming a formula in a spreadsheet, as in storage/output.py. */
const csvCell = (value) => `"${(value ?? "").replace(/^(?='*[=+\-@\t\r])/, "'").replaceAll('"', '""')}"`;

function download(entries) {
  const { opinions, passages, aspects } = evidence();
  const rows = entries.flat().map((at) => {
    const [id, ...facts] = passages.facts[opinions.passage[at]];
    return [id, aspects[opinions.aspect[at]], sideName(opinions.side[at]), quoteOf(at), ...facts];
  });
  const lines = [["doc_id", "aspect", "sentiment", "quote", "item", "rating", "date"], ...rows];
  // The byte order mark tells Excel that this is UTF-8.
  const file = new Blob(["\ufeff", lines.map((row) => row.map(csvCell).join(",") + "\r\n").join("")], { type: "text/csv" });
  const link = element("a", { href: URL.createObjectURL(file), download: "quotes.csv" });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
