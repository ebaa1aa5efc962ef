from urllib.parse import quote

import pytest
from mailbuilder import mail

from fqgview.mail.decode.mime import decode
from fqgview.mail.links import unwrap_link

TARGET = "https://example.org/a-b_c?d=1#e"


def safe_link(target):
    encoded = quote(target, safe="")
    return f"https://eur03.safelinks.protection.outlook.com/?url={encoded}&data=05%7C01&reserved=0"


WRAPPED = [
    safe_link(TARGET),
    "https://urldefense.proofpoint.com/v2/url?u=https-3A__example.org_a-2Db-5Fc-3Fd-3D1-23e&d=Dw&s=x&e=",
    "https://urldefense.com/v3/__https:/example.org/a-b_c?d=1*e__;Iw!!Fb!rn$",
    "https://urldefense.com/v3/__https://example.org/a-b_c?d**Be__;PTEj!!Fb!rn$",
    f"https://www.google.com/url?sa=D&q={quote(TARGET, safe='')}&usg=AO",
    safe_link(f"https://linkprotect.cudasvc.com/url?a={quote(TARGET, safe='')}&c=E,1"),
]


@pytest.mark.parametrize("link", WRAPPED)
def test_a_wrapped_link_reads_as_its_writer_gave_it(link):
    assert decode(mail(f"See {link}. Or <{link}>")).body == f"See {TARGET}. Or <{TARGET}>"
    page = f'<a href="{link}">This</a>, <a href="{link}">{TARGET}</a>, {link}'.replace("&", "&amp;")
    message = decode(mail(page, headers={"Content-Type": "text/html"}))
    assert (message.body, message.spans[0].value) == (f"This <{TARGET}>, {TARGET}, {TARGET}", TARGET)


def test_a_wrapped_link_that_a_client_broke_over_lines():
    link = WRAPPED[0]
    assert decode(mail(f"> {link[:70]}\n> {link[70:]}\n> Next.")).body == f"> {TARGET}\n> Next."


@pytest.mark.parametrize(
    "link",
    [safe_link("javascript:pay()"), safe_link(TARGET).replace("outlook.com", "outlook.com.example.net")],
)
def test_other_links_stay(link):
    assert unwrap_link(link) == link
