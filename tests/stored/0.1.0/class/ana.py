def square(x):
    return x**2


def spread(values):
    return {"low": values[0], "high": values[-1]}
