"""Builds invented patches and reviews."""

from mailbuilder import mail

ADA, BEN, CY = "Ada Renner <ada@example.org>", "Ben Okafor <ben@example.org>", "Cy Moss <cy@example.org>"


def on(day, minute=0):
    return f"{day} Mar 2025 10:{minute:02}:00 +0000"


def patch(
    subject, id, date, *, lines=("+oil(pump);",), file="pump.c", text="The pump squeaks.", notes="", **more
):
    """`notes` stand below the commit message, as a changelog does."""
    diff = f"diff --git a/{file} b/{file}\n--- a/{file}\n+++ b/{file}\n@@ -0,0 +1,{len(lines)} @@\n"
    body = f"{text}\n\nSigned-off-by: {ADA}\n---\n{notes}\n {file} | 1 +\n\n{diff}" + "\n".join(lines)
    return mail(body, subject=subject, id=id, date=date, **more)


def series(total, *, version=1, day=1, title="quieter pumps"):
    """A cover letter and its patches, with the ids "v1.0@x", "v1.1@x" and so on."""
    cover = f"v{version}.0@x"
    tag = f"[PATCH v{version} {{}}/{total}]".format
    return [
        mail("These make the pumps quieter.", subject=f"{tag(0)} {title}", id=cover, date=on(day)),
        *(
            patch(
                f"{tag(n)} pump: mend part {n}", f"v{version}.{n}@x", on(day, n), parent=cover, file=f"{n}.c"
            )
            for n in range(1, total + 1)
        ),
    ]


def reply(parent, text, *, sender=BEN, day=2, subject="Re: [PATCH] quieter pumps", **more):
    return mail(text, sender=sender, subject=subject, parent=parent, date=on(day), **more)
