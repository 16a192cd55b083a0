"""x"""


def configure(p):
    pass


def run(o):
    pass
