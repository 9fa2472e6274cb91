"""A bar chart as SVG, in the window's colours."""

from xml.sax.saxutils import escape

WIDTH, TOP, PITCH, NAMES, LONGEST = 720, 52, 30, 130, 510
OURS = ("naive", "shared", "multistep", "tuned")


def bars(title: str, rates: dict[str, float]) -> str:
    height = TOP + PITCH * len(rates) + 10
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        'font-family="Inter, sans-serif" font-size="16" fill="#eef1f6">',
        f'<rect width="{WIDTH}" height="{height}" rx="10" fill="#181d25"/>',
        f'<text x="16" y="30" font-weight="bold">{escape(title)}</text>',
    ]
    for index, (name, rate) in enumerate(sorted(rates.items(), key=lambda item: item[1])):
        y, length = TOP + PITCH * index, LONGEST * rate / max(rates.values())
        colour = "#5cc8ff" if name in OURS else "#a5b0c0"
        lines += [
            f'<text x="16" y="{y + 16}" fill="{colour}">{escape(name)}</text>',
            f'<rect x="{NAMES}" y="{y}" width="{length:.1f}" height="21" fill="{colour}"/>',
            f'<text x="{NAMES + length + 8:.1f}" y="{y + 16}">{rate:,.0f}</text>',
        ]
    return "\n".join([*lines, "</svg>\n"])
