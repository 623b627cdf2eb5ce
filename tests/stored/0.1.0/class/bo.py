def square(x):
    return x + x


def spread(values):
    raise ValueError("Bobo was here")
