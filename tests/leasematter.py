"""An invented dispute over a lease, in three top-posted threads, with one message known only from a quote."""

from mailbuilder import mail

IRIS, OMAR, LENA = (
    "Iris Vogt <iris@example.org>",
    "Omar Reyes <omar@example.org>",
    "Lena Park <lena@example.net>",
)
OFFER = "We offer to renew the warehouse lease for five years."
REFUSAL = "The board will not sign the lease at that rent."
THREAT = "The lease ends in June unless you answer by Friday."
ADVICE = "Clause nine of the lease lets us stay until December."
SIGNED = "The new lease was signed this morning."
ASIDE = "The canteen is closed on Monday."


def _mail(body, sender, to, subject, date, id, parent=None):
    return mail(body, sender=sender, subject=subject, date=date, id=id, parent=parent, headers={"To": to})


MATTER = [
    _mail(
        f"{OFFER} The rent would rise by a tenth.",
        LENA,
        IRIS,
        "Warehouse",
        "3 Mar 2025 23:30 +0900",
        "offer@example.net",
    ),
    _mail(
        f"{REFUSAL} {ASIDE}\n\n> {OFFER} The rent would rise by a tenth.",
        *(IRIS, LENA, "Re: Warehouse", "3 Mar 2025 08:00 -0800", "refusal@example.org", "offer@example.net"),
    ),
    _mail(
        "Omar, please read this and tell me where we stand.\n\n-----Original Message-----\n"
        f"From: {LENA}\nSent: Tuesday, March 4, 2025 9:15 AM\nTo: {IRIS}\nSubject: Final notice\n\n{THREAT}",
        *(IRIS, OMAR, "FW: Final notice", "5 Mar 2025 10:00 -0800", "forward@example.org"),
    ),
    _mail(
        ADVICE,
        OMAR,
        IRIS,
        "Re: FW: Final notice",
        "6 Mar 2025 10:00 -0800",
        "advice@example.org",
        "forward@example.org",
    ),
    _mail(
        SIGNED,
        LENA,
        IRIS,
        "Re: Warehouse",
        "20 Mar 2025 10:00 +0900",
        "signed@example.net",
        "refusal@example.org",
    ),
    _mail("The coach leaves at noon.", OMAR, IRIS, "Outing", "4 Mar 2025 10:00 -0800", "outing@example.org"),
]
IN_ORDER = [OFFER, REFUSAL, THREAT, ADVICE, SIGNED]
