from .grid import XS


def parabola(figure, square):
    """A parabola."""
    figure.subplots().plot(XS, [square(x) for x in XS])
