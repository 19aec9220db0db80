// The tables under the drawing: sortable, linked to it, and exported as CSV.

import { html, replaceContent, setChildren, withBarScale } from "../shared/dom.js";
import { csvText, download } from "../shared/files.js";
import { tablesFor } from "./columns.js";
import { roveAmongRows } from "./regions.js";

const PAGE = 20;
const MOST_SCROLLED_TO = 400;
const byName = new Intl.Collator("en", { numeric: true });

/** The tables under the drawing. `inUnit` turns the tables by bytes into those that are shown. */
export function createTables(scene, links, goTo, inUnit) {
  const [heading, body, tabs] = [html("tr"), html("tbody"), html("div", { class: "tabs", role: "tablist" })];
  const scroller = html(
    "div",
    { class: "scroller", onscroll: extend },
    html("table", {}, html("thead", {}, heading), body),
  );
  const exporter = html("button", { class: "link", title: "Download this table", onclick: exportCsv }, "CSV");
  const element = html("div", { class: "tables" }, html("div", { class: "bar" }, tabs, exporter), scroller);
  roveAmongRows(body);
  const sortings = {};
  let [tables, current, selected, listed, drawn] = [null, "Copies", null, 0, new Map()];

  const sortingKey = () => `${current} ${tables[current].columns[0].title}`;
  const sorting = () => sortings[sortingKey()] ?? { column: tables[current].sorted, falls: true };

  function sortedRows() {
    const [{ rows, columns }, { column, falls }] = [tables[current], sorting()];
    if (column === undefined) return rows;
    const { value } = columns[column];
    const compare = (a, b) => (typeof a === "string" ? byName.compare(a, b) : (a ?? 0) - (b ?? 0));
    return rows.toSorted((a, b) => compare(value(a), value(b)) * (falls ? -1 : 1));
  }

  function exportCsv() {
    const { columns } = tables[current];
    const rows = [
      columns.map(({ title }) => title),
      ...sortedRows().map((row) => columns.map(({ value }) => value(row))),
    ];
    download(`${scene.model}-${current.toLowerCase()}.csv`, csvText(rows), "text/csv");
  }

  function header({ title, width, falls: startsFalling = title === "Bytes" }, column) {
    const { column: present, falls } = sorting();
    const onclick = () => {
      sortings[sortingKey()] = { column, falls: present === column ? !falls : startsFalling };
      render();
    };
    const th = html(
      "th",
      { "aria-sort": present === column && (falls ? "descending" : "ascending") },
      html("button", { onclick }, title),
    );
    th.style.width = width ?? "";
    return th;
  }

  function line(row) {
    const go = () => row.box !== null && goTo(row.box);
    return html(
      "tr",
      { "data-box": row.box, tabindex: 0, onclick: go, onkeydown: (event) => event.key === "Enter" && go() },
      tables[current].columns.map((c) => html("td", { class: c.class, title: c.value(row) }, (c.cell ?? c.value)(row))),
    );
  }

  /** An edit leaves most rows as they were. */
  function lines(rows) {
    const [{ columns }, old] = [tables[current], drawn];
    const titles = columns.map(({ title }) => title).join();
    drawn = new Map();
    return rows.map((row) => {
      const key = JSON.stringify([titles, row.box, row.line, ...columns.map(({ value }) => value(row))]);
      const tr = (!drawn.has(key) && old.get(key)) || line(row);
      drawn.set(key, tr);
      return tr;
    });
  }

  function render(count = PAGE) {
    const [{ columns, empty }, rows] = [tables[current], sortedRows()];
    const wide = (...children) => html("tr", { class: "wide" }, html("td", { colspan: columns.length }, children));
    listed = count;
    const tab = (name) =>
      html(
        "button",
        { role: "tab", "aria-selected": String(name === current), onclick: () => open(name) },
        `${name} `,
        html("span", { class: "muted" }, tables[name].rows.length.toLocaleString("en")),
      );
    replaceContent(tabs, Object.keys(tables).map(tab));
    replaceContent(heading, columns.map(header));
    const rest = rows.length > count ? `${(rows.length - count).toLocaleString("en")} more` : !rows.length && empty;
    setChildren(withBarScale(body, columns), [...lines(rows.slice(0, count)), ...(rest ? [wide(rest)] : [])]);
    markSelected();
  }

  function extend() {
    const isNearEnd = scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight;
    if (isNearEnd && listed < tables[current].rows.length) render(2 * listed);
  }

  function markSelected() {
    for (const tr of body.children) tr.classList.toggle("selected", tr.dataset.box === String(selected));
  }

  function open(name) {
    current = name;
    render();
    scroller.scrollTop = 0;
  }

  return {
    element,
    open,
    all: () => tables,
    update(state) {
      tables = inUnit(tablesFor(scene, links, state));
      if (!tables[current]) current = "Copies";
      render(Math.max(listed, PAGE));
    },
    select(box) {
      selected = box;
      const place = sortedRows().findIndex((row) => box !== null && row.box === box);
      if (place >= listed && place < MOST_SCROLLED_TO) render(place + PAGE);
      markSelected();
      const tr = body.querySelector(".selected");
      const [top, bottom] = [scroller.scrollTop + heading.offsetHeight, scroller.scrollTop + scroller.clientHeight];
      if (tr && (tr.offsetTop < top || tr.offsetTop + tr.offsetHeight > bottom)) {
        scroller.scrollTop = tr.offsetTop - scroller.clientHeight / 2;
      }
    },
  };
}
