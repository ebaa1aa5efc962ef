"""The style sheets of the HTML export and of its printable form."""

from fqgview.present.palette import DARK, LIGHT, Palette

_ROLES = ("surface", "text", "muted", "line", "highlight")
_TOPICS = range(len(LIGHT.hues))

# The page and its graph name their colours, so that both follow the reader's light or dark theme.
PAGE_COLOURS = Palette(
    **{role: f"var(--{role})" for role in _ROLES}, hues=tuple(f"var(--t{topic})" for topic in _TOPICS)
)

_PAGE = """
body { margin: 0 auto; padding: 0 1.5rem; max-width: 96rem; font: 15px/1.5 system-ui, sans-serif;
  background: var(--surface); color: var(--text); overflow-wrap: anywhere }
article { padding: 2rem 0 }
article + article { border-top: 1px solid var(--line) }
h1 { font-size: 1.5rem; line-height: 1.25; margin: 0 0 .25rem }
h2 { font-size: 1em; margin: 1rem 0 .15rem }
p, pre { margin: .25rem 0 }
pre, code { font: 13px/1.4 ui-monospace, monospace }
pre, code { white-space: pre; overflow-x: auto }
code { display: inline-block; max-width: 100%; vertical-align: top }
a { color: inherit; text-decoration: none }
p a:hover { text-decoration: underline }
mark, mark code { background: var(--highlight); color: inherit }
summary { margin-top: 1.5rem; cursor: pointer; font-weight: 600 }
.summary { max-width: 48rem }
.section { margin-top: 1.5rem; font-size: 1.15rem }
.brief { width: 100%; table-layout: fixed; border-collapse: collapse }
.label { width: 4.75em; color: var(--muted) }
.brief tr + tr { border-top: 1px solid color-mix(in srgb, var(--line) 30%, transparent) }
.remark { color: var(--muted) }
.note { color: var(--muted); font-size: .875rem; font-weight: normal }
.own-note { margin-left: 1.2em; padding-left: .6em; border-left: 2px solid var(--muted); font-style: italic }
.search { margin: 1.5rem 0 0 }
.source { font-size: .8rem }
.pinned, .pick:target, pre:target, .source:target { background: var(--highlight) }
.chronology { margin: 1rem 0 2rem; border-collapse: collapse; table-layout: fixed }
.entry { padding: .4rem 1rem .5rem 0; border-top: 1px solid var(--line) }
.swatch { color: var(--hue, var(--line)) }
.pick { padding-left: 1.2em }
.pick .swatch { display: inline-block; width: 1.2em; margin-left: -1.2em; white-space: nowrap }
.panes { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(30rem, 100%), 1fr)); gap: 1.5rem }
.post { margin-top: .75rem; padding: .6rem 1rem; border: 1px solid var(--line); border-radius: 8px }
.post h2 { margin-top: 0 }
.recovered { border-style: dashed }
.said { margin: .5rem 0; padding-left: .7rem; border-left: 4px solid var(--hue, var(--line));
  white-space: pre-wrap; scroll-margin-top: 30vh }
.said:target { outline: 2px solid var(--hue, var(--line)); outline-offset: 3px }
.quote { white-space: nowrap; overflow: hidden; text-overflow: ellipsis }
.quote::before { content: "▸ " }
figure { position: sticky; top: 0; margin: 0; max-height: 100vh; overflow: auto }
figure svg { max-width: max(100%, 36rem); height: auto }
@media print { figure { position: static; max-height: none } }
"""


def page_style() -> str:
    hues = "".join(f".t{topic} {{ --hue: var(--t{topic}) }}\n" for topic in _TOPICS)
    return (
        f"\n:root {{ color-scheme: light dark; {_variables(LIGHT)} }}\n"
        f"@media screen and (prefers-color-scheme: dark) {{ :root {{ {_variables(DARK)} }} }}\n{hues}{_PAGE}"
    )


def print_style() -> str:
    hues = "".join(f"span.t{topic} {{ color: {LIGHT.topic(topic)} }}\n" for topic in _TOPICS)
    return f"""
body {{ color: {LIGHT.text}; font-size: 10pt }}
h1 {{ font-size: xx-large; margin-top: 24px; margin-bottom: 2px }}
h2 {{ font-size: large; margin-top: 10px; margin-bottom: 0 }}
p, pre {{ margin-top: 2px; margin-bottom: 2px }}
pre {{ white-space: pre-wrap; font-size: 8pt }}
.note {{ color: {LIGHT.muted}; font-size: medium; font-weight: normal }}
.section {{ font-size: x-large; margin-top: 18px }}
.label {{ color: {LIGHT.muted}; padding-right: 12px }}
.remark {{ color: {LIGHT.muted} }}
.pick {{ margin-left: 16px; text-indent: -16px }}
.source {{ font-size: 7.5pt; margin-top: 1px; margin-bottom: 1px }}
.own-note {{ margin-left: 16px; font-style: italic }}
.said {{ white-space: pre-wrap; color: {LIGHT.text}; margin-top: 5px }}
mark, .pinned {{ background-color: {LIGHT.highlight} }}
.chronology {{ margin-top: 10px; border-collapse: collapse }}
.entry {{ padding: 3px 8px 5px 0; border-top: 1px solid {LIGHT.line} }}
.legend {{ font-size: 8pt }}
span.off-topic {{ color: {LIGHT.line} }}
{hues}"""


def topic_class(topic: int | None) -> str:
    return "off-topic" if topic is None else f"t{topic % len(_TOPICS)}"


def _variables(palette: Palette) -> str:
    roles = [f"--{role}: {getattr(palette, role)}" for role in _ROLES]
    return "; ".join(roles + [f"--t{topic}: {palette.topic(topic)}" for topic in _TOPICS])
