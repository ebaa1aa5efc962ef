"""Opens S/MIME that is signed but not encrypted. Signatures are not checked."""

from fqgview.errors import UnreadableError

_SIGNED_DATA = bytes.fromhex("06092a864886f70d010702")  # The object identifier, as DER writes it.


def is_signed_data(data: bytes) -> bool:
    return _SIGNED_DATA in data[:32]


def signed_content(data: bytes) -> bytes:
    """The MIME part inside a CMS SignedData; empty if it holds only certificates."""
    from asn1crypto import cms

    try:
        content = cms.ContentInfo.load(data)["content"]["encap_content_info"]["content"].native
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise UnreadableError("its S/MIME wrapping is damaged") from error
    return content if isinstance(content, bytes) else b""
