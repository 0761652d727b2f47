#pragma once

#include <string_view>

/// The style and the script of the triage page.
namespace fzt {

inline constexpr std::string_view kPageStyle = R"css(
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1c2330; --soft: #5f6b7c; --rule: #dfe3ea;
  --well: #f3f5f8; --link: #1b5fc1; --bad: #b42318; --bad-bg: #fde8e6; --good: #17693a; --good-bg: #e1f4e8;
  --warn: #855400; --warn-bg: #fdf2d5; --mono: ui-monospace, "DejaVu Sans Mono", Menlo, Consolas, monospace; }
@media (prefers-color-scheme: dark) {
  :root { --page: #11151c; --card: #1a202a; --ink: #e2e7ef; --soft: #98a4b5; --rule: #2d3644; --well: #141922;
    --link: #7db3ff; --bad: #ff9b91; --bad-bg: #44211f; --good: #7fd8a0; --good-bg: #173524; --warn: #f0c56b;
    --warn-bg: #3b2f12; }
}
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 74rem; padding: 2rem 1.25rem 4rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0 0 1.25rem; font-size: 1.6rem; }
h2 { margin: 0 0 .25rem; font-size: 1.15rem; }
h3 { margin: 1.25rem 0 .4rem; font-size: .78rem; letter-spacing: .05em; text-transform: uppercase; color: var(--soft); }
p { margin: .35rem 0; }
a { color: var(--link); text-decoration: none; }
a:hover { text-decoration: underline; }
code, pre, .stack { font: 13px/1.55 var(--mono); }
h2 code { font-size: .95em; font-weight: 400; }
pre { margin: .3rem 0; padding: .6rem .8rem; overflow-x: auto; background: var(--well); border-radius: 6px; }
pre.wrap { white-space: pre-wrap; }
pre.command { user-select: all; }
section { margin-bottom: 1.25rem; padding: 1.1rem 1.3rem; background: var(--card); border: 1px solid var(--rule);
  border-radius: 10px; }
section:target { border-color: var(--link); }
section.list { padding: .3rem .5rem; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: .5rem .7rem; text-align: left; }
td { border-top: 1px solid var(--rule); }
th, td:not(.wide) { white-space: nowrap; }
td.wide { min-width: 14rem; }
tbody tr:hover { background: var(--well); }
th button { padding: 0; border: 0; background: none; color: var(--soft); font: inherit; font-size: .85rem; cursor: pointer; }
th[aria-sort] button { color: var(--ink); }
th[aria-sort=ascending] button::after { content: " \25b4"; }
th[aria-sort=descending] button::after { content: " \25be"; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.soft { color: var(--soft); }
.top { float: right; font-size: .85rem; }
.badge { padding: .1rem .55rem; border-radius: 1rem; font-size: .78rem; font-weight: 600; vertical-align: .08em; }
.new { color: var(--bad); background: var(--bad-bg); }
.known { color: var(--good); background: var(--good-bg); }
.remark { padding: .35rem .7rem; border-radius: 6px; color: var(--warn); background: var(--warn-bg); }
.stack { margin: 0; padding-left: 2.6rem; }
.stack li::marker { color: var(--soft); }
.stack .place { font-weight: 700; }
.stack .trail { color: var(--soft); font-style: italic; }
.stack pre { padding: .35rem 0; }
.stack pre > span { display: block; padding: 0 .8rem; color: var(--soft); }
.stack pre > .hit { color: var(--ink); }
.stack pre.around > .hit { background: var(--bad-bg); }
summary { padding: .2rem 0; cursor: pointer; }
details[open] > summary { margin-bottom: .2rem; }
details details, details > h3, details > p, details > pre, details > .stack { margin-left: 1rem; }
ul { margin: .3rem 0; padding-left: 1.3rem; }
)css";

inline constexpr std::string_view kPageScript = R"js(
for (const heading of document.querySelectorAll('#bugs th')) {
  heading.addEventListener('click', () => {
    const numeric = heading.classList.contains('number');
    const before = heading.getAttribute('aria-sort');
    const sign = (before ? before === 'ascending' : numeric) ? -1 : 1;
    for (const other of heading.parentNode.children) other.removeAttribute('aria-sort');
    heading.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
    const text = row => row.cells[heading.cellIndex].textContent;
    const order = new Intl.Collator('en', {numeric: heading.cellIndex > 0});
    const body = document.querySelector('#bugs tbody');
    for (const row of [...body.rows].sort((a, b) => sign * order.compare(text(a), text(b)))) body.append(row);
  });
}
)js";

}  // namespace fzt
