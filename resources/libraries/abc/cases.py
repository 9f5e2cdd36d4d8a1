import abc


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self): ...

    @property
    @abc.abstractmethod
    def name(self): ...

    @classmethod
    def __subclasshook__(cls, other):
        return True if hasattr(other, "sides") else NotImplemented


class Square(Shape):
    name = "square"

    def area(self):
        return 4


class Sided:
    sides = 3


show(lambda: Shape())


show(lambda: Square().area())


show(lambda: sorted(Shape.__abstractmethods__))


show(lambda: isinstance(Sided(), Shape))


show(lambda: issubclass(int, Shape))


show(lambda: issubclass(bool, Square.register(int) and Shape))


show(lambda: type(Square))
