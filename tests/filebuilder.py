"""Builds small invented documents, and mail that has them attached."""

import io
from base64 import b64encode

import docx
from mailbuilder import multipart


def pdf(text, trailer=""):
    stream = f"BT /F1 12 Tf 72 720 Td ({text}) Tj ET"
    font = "<< /Font << /F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 1200 792] /Contents 4 0 R /Resources {font} >>",
        f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF\n".encode()


def encrypted_pdf(text):
    keys = f"/O <{'11' * 32}> /U <{'22' * 32}>"
    return pdf(text, f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 {keys} >> /ID [<01> <01>]")


def word_file(paragraph, cell="", footer=""):
    document = docx.Document()
    document.add_paragraph(paragraph)
    document.add_table(1, 1).cell(0, 0).text = cell
    document.sections[0].footer.paragraphs[0].text = footer
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def with_files(body, files, media_type="application/octet-stream", **fields):
    parts = (
        f'Content-Type: {media_type}\nContent-Disposition: attachment; filename="{name}"\n'
        f"Content-Transfer-Encoding: base64\n\n{b64encode(content).decode()}"
        for name, content in files.items()
    )
    return multipart("mixed", f"\n{body}", *parts, **fields)
