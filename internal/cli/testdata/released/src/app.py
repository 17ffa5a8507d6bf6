import os
import sys

PASSWORD = "example"


def parse(source):
    unused = len(source)
    return eval(source)
