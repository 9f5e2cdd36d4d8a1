"""A repair in words."""

from workbench.phrases import counted
from workbench.repair.job import Fix, Repair


def title(fix: Fix) -> str:
    return "; ".join([fix.titles[0], *(words[0].lower() + words[1:] for words in fix.titles[1:])])


def evidence(fix: Fix) -> str:
    parts = [f"fixes {counted(fix.calls_fixed, 'call')}"] if fix.calls_fixed else []
    if fix.results_fixed:
        parts.append(f"fixes the result of {counted(fix.results_fixed, 'call')}, but not the printed text")
    return (
        f"Replay shows that it {', '.join(parts)}"
        + (f", and breaks none that agreed ({fix.calls_kept:,})" if fix.calls_kept else "")
        + "."
    )


def shortfall(done: Repair) -> str | None:
    """Why findings remain, and what may help."""
    if not done.after.findings:
        return None
    if done.after.strength:
        return "The tests now agree, but generated inputs do not. Keep those with `explore`, and repair again."
    which = "the rest" if done.fixes else "the port"
    if done.out_of_time:
        return f"The time ran out before a fix was proved for {which}. Allow more with --seconds, or mend it by hand."
    if done.blocked:
        return "A finding is in the port's own checks, which a repair never edits. Mend that by hand."
    help_ = "Mend it by hand." if done.model else "Mend it by hand, or try with a model."
    return f"No fix was proved for {which}, after {counted(done.candidates, 'trial')}. {help_}"
