"""A small invented mailbox with inline replies, an altered quote and a missing message."""

from mailbuilder import mail

BEN, CLEO = "Ben Okafor <ben@example.org>", "Cleo Marsh <cleo@example.org>"
VENUE = "Could we hold the spring fair in the village hall this year?"
BUDGET = "The budget for posters is two hundred pounds in total."
HIDDEN = "The printer in Mill Street gives charities a discount on posters."
QUESTION = "Who has the key to the storage shed?"

FAIR = [
    mail(
        f"Hi all,\n\n{VENUE} The school gym was far too cold for the stalls last time.\n\n"
        f"{BUDGET} We should order the posters before April.\n\n"
        "-- \nAda Renner, chair of the allotment society",
        subject="Spring fair",
        id="fair1@example.org",
        date="Mon, 03 Mar 2025 09:00:00 +0530",
        headers={"To": BEN, "Cc": CLEO},
    ),
    mail(
        f"Ada Renner wrote:\n> {VENUE}\n\nThe village hall is free on the second Saturday. "
        "I can book the hall tomorrow, see https://example.org/hall for the rates.\n\n"
        f"> {BUDGET.replace('two', 'nine')}\n\nThat budget is generous for posters.",
        sender=BEN,
        subject="Re: Spring fair",
        id="fair2@example.org",
        parent="fair1@example.org",
        date=10,
    ),
    mail(
        f"On Mon, 3 Mar 2025 at 11:00, Dev Patel <dev@example.org> wrote:\n> {HIDDEN}\n\n"
        f"I will ask the printer about the discount today. {QUESTION}",
        sender=CLEO,
        subject="Re: Spring fair",
        id="fair4@example.org",
        parent="fair3@example.org",
        date="Wed, 05 Mar 2025 12:00:00 +0000",
        headers={"References": "<fair1@example.org> <fair3@example.org>"},
    ),
]
OTHERS = [
    mail(
        "The water butts on plot nine are leaking again. A plumber comes on Friday.",
        sender=BEN,
        subject="Water butts",
        id="water@example.org",
        date="Sat, 01 Mar 2025 08:00:00 +0000",
    ),
    mail(
        "Seed potatoes have arrived at the shop. Bring your own bag to collect them.",
        sender=CLEO,
        subject="Seed potatoes",
        id="seed@example.org",
        date="Sun, 02 Feb 2025 08:00:00 +0000",
    ),
]
