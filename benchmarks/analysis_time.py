"""Prints the seconds that the installed fqgview takes to analyse a folder's largest thread, once warm.

It uses the public API alone, so that an earlier release can run it too.
"""

import sys
import time

from fqgview.api import analyse, open_mail

if __name__ == "__main__":
    with open_mail(sys.argv[1]) as mail:
        *others, largest = sorted(mail.conversations(), key=lambda each: len(each.messages))
    analyse(others[-1])
    start = time.process_time()
    analyse(largest)
    print(time.process_time() - start)
