"""Words of a query in FTS5's own language."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from fqgview.library.index import fulltext
from fqgview.library.index.spelling import as_indexed, signs_as_letters
from fqgview.library.search.inflections import inflections
from fqgview.library.search.patterns import ends_open
from fqgview.library.search.query import ME_IN_HEADER, PERSON_FIELDS, AllOf, AnyOf, Condition, Property, Term
from fqgview.text.words import words

_COLUMNS = {"from": "sender", "to": "{recipients cc}", "cc": "cc", "subject": "subject", "filename": "files"}


@dataclass(frozen=True, slots=True)
class Expressions:
    """Words hold only letters and digits, so nothing typed can act as FTS5 syntax."""

    languages: Sequence[str]  # Of the mail, other than English.
    me: Sequence[str] = ()

    def of(self, condition: Condition, in_field: bool = True) -> str:
        """Empty if the condition is about more than words. Without `in_field`, headers may be quoted text."""
        match condition:
            case Term() if condition.field in PERSON_FIELDS and len(condition.words) > 1 and not in_field:
                # A quote may spell an address as "ada at example.org".
                return self.of(
                    AllOf(
                        tuple(
                            Term((word,), is_prefix=condition.is_prefix and word == condition.words[-1])
                            for word in condition.words
                        )
                    ),
                    in_field,
                )
            case Term():
                return self.term(condition, _COLUMNS.get(condition.field, "") if in_field else "")
            case Property() if condition in ME_IN_HEADER:
                field = condition.partition(":")[0]
                return self.of(AnyOf(tuple(Term(tuple(words(a)), field) for a in self.me)), in_field)
            case AllOf(parts) | AnyOf(parts) if parts:
                inner = [self.of(part, in_field) for part in parts]
                operator = " AND " if isinstance(condition, AllOf) else " OR "
                return f"({operator.join(inner)})" if all(inner) else ""
        return ""

    def term(self, term: Term, columns: str) -> str:
        """In these columns, or in any."""
        within, star = f"{columns} : " * bool(columns), "*" * ends_open(term)
        typed = f'"{as_indexed(" ".join(term.words))}"{star}'
        if term.signed:
            signed = [f'"{signs_as_letters(word)}"' for word in term.signed]
            signed[-1] += star * term.signed[-1].endswith(term.words[-1])
            return f"{within}({' AND '.join([typed, *signed] if len(term.words) > 1 else signed)})"
        if not term.is_stemmed:
            return within + typed
        (word,) = term.words
        english = inflections(word, "en")
        choices = [f"{within}({f'{typed} OR ' * bool(star)}{_any_of(english)})"]
        for language in self.languages:
            if forms := inflections(word, language) - english:
                choices.append(f'({within}({_any_of(forms)}) AND "{fulltext.language_word(language)}")')
        return f"({' OR '.join(choices)})"


def _any_of(forms: Iterable[str]) -> str:
    return as_indexed('"' + '" OR "'.join(sorted(forms)) + '"')
