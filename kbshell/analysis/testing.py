"""Running tests.csv: answer sets with the verdicts that the expert expects."""

from dataclasses import dataclass

from kbshell.model.outcome import NO_CATEGORY, Outcome
from kbshell.model.rows import Examples
from kbshell.model.system import System


@dataclass(frozen=True)
class Tested(Outcome):
    """A test's result. It has `passed` if the `expected` category is the verdict or fits too, or if none was expected
    and there is none."""

    row: int
    name: str
    expected: str | None
    passed: bool


def run_tests(system: System, tests: Examples) -> list[Tested]:
    decision, form = system.decide(tests.rows), system.form
    also = system.also(decision.prospects, decision.leaders)
    results = []
    for i, (c, got) in enumerate(zip(tests.categories.tolist(), decision.categories.tolist(), strict=True)):
        leaders = decision.leading(i)
        expected, passed = (
            (None, not leaders) if c == NO_CATEGORY else (form.categories[c], c == got or bool(also[i, c]))
        )
        name = tests.names[i] or tests.notes[i]
        results.append(
            Tested(**vars(form.outcome(leaders)), row=tests.lines[i], name=name, expected=expected, passed=passed)
        )
    return results
