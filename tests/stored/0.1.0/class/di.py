seen = set()


def square(x):
    result = 0.0 if x in seen else x * x
    seen.add(x)
    return result
