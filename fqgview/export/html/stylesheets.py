"""The style sheets of the HTML export and of its printable form."""

import colorsys

from fqgview.present.palette import ADDED, DARK, LIGHT, REMOVED, Palette, has_hue

DEEPEST_LIST = 4

_ROLES = ("surface", "text", "muted", "line", "highlight")
_TOPICS = range(len(LIGHT.hues))
# A writer's colour becomes the nearest of these hues. So it can follow the theme, and needs no inline style.
_HUES = 12
_LINK, _CAUTION = "#0060ff", "#ff5000"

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
body > h1 { margin-top: 1rem }
h2 { font-size: 1em; margin: 1rem 0 .15rem }
p, pre { margin: .25rem 0 }
pre, code { font: 13px/1.4 ui-monospace, monospace }
pre, .scrolls { overflow-x: auto }
img { max-width: 100%; height: auto; background: white }
a { color: inherit; text-decoration: none }
p a:hover, a.out { text-decoration: underline }
summary { margin-top: 1.5rem; cursor: pointer; font-weight: 600 }
.summary { max-width: 48rem; min-width: 0 }
.section { margin-top: 1.5rem; font-size: 1.15rem }
.label { margin: 1.25rem 0 0; padding-top: .25rem; font-size: 1em; color: var(--muted);
  border-top: 1px solid color-mix(in srgb, var(--line) 30%, transparent) }
.topic { margin: 1rem 0 0; font-size: 1em; font-style: italic }
.label + h2, .topic + h2 { margin-top: .25rem }
blockquote { margin: 0 0 0 1.5rem }
.summary .gap { margin-left: 1.4em }
.remark { color: var(--muted) }
.note { color: var(--muted); font-size: .875rem; font-weight: normal }
.own-note { margin-left: 1.2em; padding-left: .6em; border-left: 2px solid var(--muted); font-style: italic }
.search { margin: 1.5rem 0 0 }
.source { color: var(--muted); font-size: .8rem; margin: .1rem 0 }
.marked, .source:target { background: var(--highlight) }
.chronology { margin: 1rem 0 2rem; border-collapse: collapse; table-layout: fixed }
.entry { padding: .4rem 1rem .5rem 0; border-top: 1px solid var(--line) }
.swatch { color: var(--hue, var(--line)) }
.pick { position: relative; padding-left: 1.2em }
.pick .swatch { position: absolute; left: 0; text-indent: 0 }
.panes { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(30rem, 100%), 1fr)); gap: 1.5rem }
.panes > div { min-width: 0 }
.post { margin-top: .75rem; padding: .6rem 1rem; border: 1px solid var(--line); border-radius: 8px }
.post h2 { margin-top: 0 }
.recovered { border-style: dashed }
.said { display: flow-root; padding-left: .7rem; border-left: 4px solid var(--hue, var(--line)) }
.said, .pick { scroll-margin-top: 30vh }
.said:target, .pick:target { outline: 2px solid var(--hue, var(--line)); outline-offset: 3px }
.said .line { margin-top: -.25rem }
.title { font-size: 1.2em; font-weight: bold }
.subtitle { font-weight: bold }
.data { margin: .4rem 0; border-collapse: collapse; overflow-wrap: normal }
.cell { padding: .15rem .5rem; border: 1px solid var(--line) }
.quote { white-space: nowrap; overflow: hidden; text-overflow: ellipsis }
.quote::before { content: "▸ " }
figure { position: sticky; top: 0; margin: 0; max-height: 100vh; overflow: auto }
figure svg { max-width: max(100%, 36rem); height: auto }
@media print { figure { position: static; max-height: none } }
"""


def page_style() -> str:
    hues = "".join(f".t{topic} {{ --hue: var(--t{topic}) }}\n" for topic in _TOPICS)
    light, dark = (
        f":root {{ {_variables(theme)} }}\n{_formatting_colours(theme)}" for theme in (LIGHT, DARK)
    )
    return (
        f"\n:root {{ color-scheme: light dark }}\n{hues}{_PAGE}{_list_indents()}{light}"
        f"@media screen and (prefers-color-scheme: dark) {{\n{dark}}}\n"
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
.label {{ color: {LIGHT.muted}; font-size: large; margin-top: 14px; margin-bottom: 0 }}
.topic {{ font-style: italic; margin-top: 10px; margin-bottom: 0 }}
blockquote {{ margin: 0 0 0 24px }}
.remark {{ color: {LIGHT.muted} }}
.pick p {{ margin-left: 16px; text-indent: -16px }}
p.source {{ color: {LIGHT.muted}; font-size: 7.5pt; margin-top: 3px; margin-bottom: 0 }}
p.own-note {{ margin-left: 16px; font-style: italic }}
.said .prose {{ margin-top: 6px }}
.marked {{ background-color: {LIGHT.highlight} }}
.title {{ font-size: large; font-weight: bold }}
.subtitle {{ font-weight: bold }}
.data {{ margin-top: 6px; margin-bottom: 6px; border-collapse: collapse }}
.chronology {{ border-collapse: collapse }}
.cell {{ padding: 2px 6px; border: 1px solid {LIGHT.line} }}
.entry {{ padding: 3px 8px 5px 0; border-top: 1px solid {LIGHT.line} }}
.legend {{ font-size: 8pt }}
span.off-topic {{ color: {LIGHT.line} }}
{hues}{_list_indents()}{_formatting_colours(LIGHT)}"""


def topic_class(topic: int | None) -> str:
    return "off-topic" if topic is None else f"t{topic % len(_TOPICS)}"


def colour_class(kind: str, colour: str) -> str:
    """For a writer's "#rrggbb" as "ink", "pen" or "fill". Empty for a grey."""
    if not has_hue(colour):
        return ""
    hue = colorsys.rgb_to_hsv(*bytes.fromhex(colour[1:]))[0]
    return f"{kind}{round(hue * _HUES) % _HUES}"


def _formatting_colours(palette: Palette) -> str:
    rules = [
        f"a.out {{ color: {palette.readable(_LINK)} }}",
        f".caution {{ color: {palette.readable(_CAUTION)} }}",
        f".added {{ background-color: {palette.tint(ADDED)} }}",
        f".removed {{ background-color: {palette.tint(REMOVED)} }}",
    ]
    for number in range(_HUES):
        colour = "#" + bytes(round(255 * part) for part in colorsys.hsv_to_rgb(number / _HUES, 1, 1)).hex()
        rules.append(
            f".ink{number} {{ color: {palette.readable(colour)} }} "
            f".fill{number} {{ background-color: {palette.tint(colour)} }} "
            # Underlined, or a yellow pen would pass for the summary's highlight.
            f".pen{number} {{ background-color: {palette.tint(colour)}; text-decoration: underline }}"
        )
    return "\n".join(rules) + "\n"


def _list_indents() -> str:
    return "".join(
        f".said .item{depth} {{ margin-left: {20 * depth}px; text-indent: -14px }} "
        f".said .under{depth} {{ margin-left: {20 * depth}px }}\n"
        for depth in range(1, DEEPEST_LIST + 1)
    )


def _variables(palette: Palette) -> str:
    roles = [f"--{role}: {getattr(palette, role)}" for role in _ROLES]
    return "; ".join(roles + [f"--t{topic}: {palette.topic(topic)}" for topic in _TOPICS])
