export const PANEL_STYLE = `
:host { all: initial; position: fixed; top: 12px; right: 12px; z-index: 2147483647; width: min(380px, 100vw - 24px); }
:host([data-inline]) { position: static; display: block; width: auto; }
* { box-sizing: border-box; }
details {
  container-type: inline-size; max-height: calc(100vh - 24px); overflow: auto; color-scheme: dark; scrollbar-width: thin;
  font: 12px/1.5 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; color: #d9dfeb;
  background: #11151ff2; border: 1px solid #2b3346; border-radius: 8px; box-shadow: 0 6px 24px #0007;
}
summary { padding: 8px 12px; cursor: pointer; font-weight: 600; color: #fff; }
.columns { display: grid; grid-template-columns: 100%; }
/* A list that moved with the length of the selection would not stay under the pointer that steps through it. */
.selection:has(.row) { min-height: 50vh; }
section { padding: 8px 12px 10px; border-top: 1px solid #2b3346; }
h2 { margin: 0 0 4px; font: 600 10px/1.6 system-ui, sans-serif; letter-spacing: .08em; text-transform: uppercase; color: #8f9bb5; }
.row {
  display: flex; justify-content: space-between; gap: 12px; width: 100%; margin: 1px 0; padding: 0 6px;
  font: inherit; color: inherit; text-align: left; border: 0; border-radius: 3px; overflow-wrap: anywhere;
  background: linear-gradient(90deg, var(--bar, transparent) var(--share, 0%), transparent 0);
}
.row > :first-child { flex: none; max-width: 70%; }
.row > :last-child { text-align: right; color: #fff; }
.lists .row > :first-child { flex: initial; max-width: none; }
.lists .row > :last-child { flex: none; }
.components { --bar: #4c8dff45; max-height: 22vh; overflow: auto; scrollbar-width: thin; }
.systems { --bar: #ffb04c40; max-height: 22vh; overflow: auto; scrollbar-width: thin; }
.systems .row, .headings { display: grid; grid-template-columns: minmax(0, 1fr) 6ch 6ch; gap: 0 2px; }
.systems .row > :not(:first-child) { text-align: right; color: #fff; }
.systems, .headings { overflow: auto; scrollbar-gutter: stable; scrollbar-width: thin; }
.idle { opacity: .75; }
.headings { padding: 0 6px; }
.headings button { padding: 0; font: inherit; text-align: right; color: #8f9bb5; background: none; border: 0; cursor: pointer; }
.headings button:first-child { text-align: left; }
.headings [aria-pressed=true] { color: #ffc477; text-decoration: underline; text-underline-offset: 3px; }
.values { font-size: 11px; }
.values .row > :first-child { color: #8fb8ff; }
div:empty::before { content: 'none'; padding: 0 6px; color: #8f9bb5; }
div.values:empty::before { content: none; }
button.row { cursor: pointer; }
button.row:hover { background-color: #ffffff14; }
:focus-visible { outline: 1px solid #8fb8ff; outline-offset: -1px; }
input { width: 100%; padding: 3px 6px; font: inherit; color: #fff; background: #0a0d14; border: 1px solid #2b3346; border-radius: 4px; }
p { margin: 6px 6px 2px; color: #8f9bb5; }
pre {
  margin: 0; max-height: 56vh; overflow: auto; scrollbar-width: thin; font: inherit; font-size: 11px; line-height: 1.3;
  white-space: pre-wrap; overflow-wrap: anywhere; text-indent: 6ch hanging each-line;
}
@media (pointer: coarse) {
  .headings button, button.row { padding-block: 5px; }
  /* A phone zooms in on a field with smaller text. */
  input { font-size: 16px; }
}
@container (min-width: 520px) {
  .columns { grid-template-columns: minmax(0, 1fr) 200px; }
  .lists { border-left: 1px solid #2b3346; font-size: 11px; line-height: 1.4; }
  .lists section { padding-inline: 6px; }
  .lists h2 { padding-inline: 6px; }
  .components .row { gap: 4px; }
  .components, .systems { max-height: 41vh; }
}
`;
