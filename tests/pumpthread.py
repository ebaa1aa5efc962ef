"""An invented thread with an ask, advice that fails, advice that works, and a question left open."""

from sketch import sketch

MESSAGES = [
    (
        "Ada",
        "I look after the fountain in the square on weekdays. "
        "| Since Monday the fountain pump stalls after ten minutes and shows error E4. "
        "| How can I keep the pump running? | Thanks in advance.",
    ),
    (
        "Ben",
        "Maybe a shorter hose would ease the load on the motor. "
        "| My uncle had a garden pond with two herons when I was a boy. | Good luck.",
    ),
    ("Ada", "Unfortunately the pump still stalls with a short hose. | Here is what I found: | $ E4 flow low"),
    (
        "Cy",
        "Error E4 means that the intake is blocked, so the motor overheats and cuts out. "
        "| You need to replace the intake filter, which clogs with leaves every autumn. "
        "| Who would put a fountain under a lime tree? | Nobody with any sense, I say.",
    ),
    ("Ada", "That fixed it! | Thanks very much for all your help."),
    (
        "Dee",
        "The basin on the north side has been green since the summer fair. "
        "| Does anyone know where the council keeps the spare basin brushes?",
    ),
]


def thread(messages):
    """Each message answers the one before it."""
    authors, texts = zip(*messages, strict=True)
    edges = [(post, post - 1) for post in range(1, len(texts))]
    return sketch(*texts, edges=edges, authors=authors, subject="Fountain pump stalls")


PUMP = thread(MESSAGES)


def place_of(words, graph=PUMP):
    (place,) = (sentence.index for sentence in graph.sentences if words in sentence.text)
    return place
