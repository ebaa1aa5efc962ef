"""The former name of `findings.find_out`."""

from fqgview.services.findings import find_out

learn = find_out
