"""The first answer after an edit of the port."""

from helpers import code

from workbench.control import Control
from workbench.pinpoint import quick

PYTHON = """
    class Scale:
        def __init__(self):
            self.factor = 1

        def set(self, factor):
            self.factor = factor

        def of(self, n):
            if n == 150:
                return -self.factor
            return n * self.factor
    """
PORT = """
    export class Scale {
      constructor() {
        this.factor = 1;
      }
      set(factor) {
        this.factor = factor;
      }
      of(n) {
        if (n === 150) {
          return -this.factor;
        }
        return n * this.factor;
      }
    }
    """
TESTS = """
    import pytest
    shared = Scale()
    shared.set(3)

    @pytest.mark.parametrize("n", range(160))
    def test_of(n):
        shared.of(n)
    """


def test_the_one_call_that_runs_the_edit_is_tried_on_the_object_that_the_module_set_up(project):
    report = project.check(PYTHON, PORT, TESTS, detailed=True)
    indexes, edited = [packed.open() for packed in report.details.indexes], code(PORT).replace("-this", "this")
    answer = quick.try_edits(indexes, {"port.mjs": edited}, Control(), sandbox=True)
    assert (answer.reaching, answer.differing, answer.example) == (160, 1, "Scale.of(150)")
    assert 0 < answer.agreeing < 159
