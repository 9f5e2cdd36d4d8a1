"""What speaks for and against an edit, as named numbers. Their weights are in resources/typo_weights.toml."""

from collections import Counter
from math import log2

from workbench.naturalness.edits.token_edits import Proposal, Proposer
from workbench.naturalness.lexing.tokens import CLOSERS, LAYOUT, NAMES, NUMBER, OPENERS, STRING, Splice
from workbench.naturalness.typos.analysis import TextAnalysis, imbalance
from workbench.naturalness.typos.surprise import Cost

Signs = dict[str, float]
_MAX_GAIN = 40.0  # Bits. An edit that swallows text into a string gains without end.


def _gain(before: float, after: float) -> float:
    return max(-_MAX_GAIN, min(_MAX_GAIN, before - after)) / 10


def _class_of(analysis: TextAnalysis, word: str) -> str:
    shape = analysis.shape(word)
    if shape in NAMES or shape in (NUMBER, STRING):
        return "name" if shape in NAMES else shape.strip("<>")
    if word in CLOSERS or word in OPENERS:
        return "bracket"
    return "layout" if word in LAYOUT else "keyword" if word in analysis.language.keywords else "operator"


def signs_of(proposer: Proposer, proposal: Proposal, splice: Splice, before: Cost, after: Cost) -> Signs:
    analysis, kind = proposer.analysis, proposal.kind
    lexed, surprise = analysis.lexed, analysis.surprise
    old = lexed.words[splice.first : splice.last]
    known = float(surprise.familiarity > 0.5)
    words, shapes = _gain(before.words, after.words), _gain(before.shapes, after.shapes)
    mixed = _gain(before.mixed, after.mixed)
    gone, come = Counter(old), Counter(splice.words)
    gone, come = gone - come, come - gone
    signs: Signs = {
        kind: 1,
        f"{kind}_shapes_gain": shapes,
        f"{kind}_mixed_gain": mixed,
        "words_gain": words,
        "shapes_gain": shapes,
        "shapes_loss": min(0, shapes),
        "own_gain": _gain(before.own, after.own),
        "mixed_gain": mixed,
        "mixed_left": min(after.mixed, 100) / 30,
        "shapes_left": min(after.shapes, 60) / 30,
        "seen_before": before.seen**2,
        "seen_after": after.seen**2,
        "known_gain": known * words,
        "known_seen_before": known * before.seen**2,
        "known_seen_after": known * after.seen**2,
        "tokens_removed": min(gone.total(), 6),
        "swallows": max(0, min(gone.total(), 12) - 3) / 3 * (kind in ("quote", "unquote")),
        "tokens_added": min(come.total(), 6),
        "odd_space": max(surprise.gap_bits[splice.first : min(splice.last, splice.first + 4) + 1], default=0) / 5,
    }
    if kind in ("insert", "delete", "replace", "respell"):
        for verb, changed in (("removes", gone), ("adds", come)):
            if changed.total() == 1:
                signs[f"{verb}_{_class_of(analysis, next(iter(changed)))}"] = 1
        # A slip seldom writes a rare token, so part of what removing one gains is no evidence.
        for word in gone if kind != "respell" else ():
            signs[f"{kind}_rare_word"] = surprise.words.model.bits(surprise.words.model.number([word])) / 10
            signs[f"{kind}_long_unique"] = analysis.counts[word] == 1 and len(word) > 2
            signs[f"{kind}_rare_shape"] = surprise.shape_rarity(analysis.shape(word)) / 10
        signs["adds_separator"] = kind == "insert" and splice.words in ([","], [":"], ["."], ["="])
        signs["swaps_bracket"] = kind == "replace" and all(
            _class_of(analysis, word) == "bracket" for word in gone + come
        )
        signs["repeats"] = kind == "delete" and old[:1] == lexed.words[splice.first - 1 : splice.first]
        signs["joins"] = kind == "delete" and bool(come)
        signs["keeps_class"] = kind == "replace" and {_class_of(analysis, w) for w in gone} == {
            _class_of(analysis, w) for w in come
        }
    _name_signs(proposer, kind, splice, list(gone)[:4], list(come)[:4], signs)
    line = lexed.line_at(proposal.edit.start)
    if kind == "indent":
        was, now, unit = proposal.edit.end - proposal.edit.start, len(proposal.edit.replacement), analysis.indent_unit
        signs["evens_indent"] = bool(was % unit) - bool(now % unit)
        signs["long_indent"] = abs(was - now) > unit
    elif kind == "uncomment":
        signs["spaced_comment"] = lexed.text[proposal.edit.end : proposal.edit.end + 1] == " "
    if analysis.fault:
        _fault_signs(analysis, proposal, gone, come, signs)
    else:
        signs["idle_line"] = line in analysis.idle_lines
        signs["miscalled_line"] = line in analysis.miscalled_lines
    return {name: float(value) for name, value in signs.items() if value}


def _name_signs(proposer: Proposer, kind: str, splice: Splice, gone: list[str], come: list[str], signs: Signs) -> None:
    analysis = proposer.analysis
    span, previous = range(splice.first, min(splice.last, splice.first + 8)), analysis.lexed.words[splice.first - 1]
    spelled = (
        "misspelled"
        if kind in ("respell", "reword")
        else "parted"
        if kind in ("split", "trim") or len(gone) > 1
        else "other"
    )
    for word in gone:
        signs["old_count"] = log2(analysis.counts[word]) / 5
        if analysis.is_name(word) and analysis.counts[word] == 1:
            signs[f"{spelled}_unique"] = 1
            signs[f"{spelled}_foreign"] = foreign = analysis.is_foreign(word)
            signs["foreign_member"] = foreign and previous == "."
            is_own = previous == "." and analysis.lexed.words[splice.first - 2] in ("self", "this")
            signs["unset_member"] = is_own and analysis.lexed.words[splice.last : splice.last + 1] != ["="]
    if undefined := [
        analysis.undefined[at].name for at in span if at in analysis.undefined and analysis.lexed.words[at] in gone
    ]:
        signs["open_undefined" if analysis.names.is_open else "undefined"] = 1
        signs["undefined_elsewhere"] = analysis.undefined_counts[undefined[0]] > 1
        signs[f"{spelled}_undefined"] = 1
    signs["seen_undefined"] = bool(undefined) * signs["seen_before"]
    signs["removes_unused"] = any(at in analysis.unused for at in span)
    binds = len(splice.words) == 1 and proposer.binds(splice.first, splice.last)
    if spelled == "misspelled" and gone and come:
        _spelling_signs(gone[0], come[0], signs)
        signs["respells_to_keyword"] = come[0] in analysis.language.keywords
        if analysis.is_name(gone[0]):
            signs["odd_parts"] = min(2, len(analysis.parts.odd_in(gone[0], is_in_text=True)))
            signs["new_odd_parts"] = min(2, len(analysis.parts.odd_in(come[0], is_in_text=come[0] in analysis.counts)))
        signs["respells_definition"] = binds and come[0] not in analysis.undefined_counts
    for word in (word for word in come if analysis.is_name(word) or word in analysis.undefined_counts):
        signs["new_count"] = log2(1 + analysis.counts[word]) / 3
        signs["new_absent"] = (
            not analysis.counts[word] and word not in analysis.built_in and word not in analysis.members
        )
        signs["new_length"] = log2(len(word)) / 2 * (spelled != "other")
        if word in analysis.undefined_counts:
            defines = (binds or signs["removes_unused"]) and not analysis.names.is_open
            signs["defines" if defines else "adds_undefined"] = 1
            signs["defines_many"] = defines and analysis.undefined_counts[word] > 1
        signs["reads_unused"] = word in analysis.unused_names and bool(undefined)
    if analysis.undefined and not analysis.names.is_open:
        signs["leaves_undefined"] = not undefined and not signs.get("defines")


def _spelling_signs(old: str, new: str, signs: Signs) -> None:
    """People choose names such as `item`, `items`, `_item` and `item2` side by side, so those say less."""
    signs["respells_length"] = abs(len(new) - len(old)) == 1
    signs["respells_order"] = sorted(new) == sorted(old)
    signs["respells_plural"] = new.rstrip("s") == old.rstrip("s")
    signs["respells_private"] = new.strip("_") == old.strip("_")
    signs["respells_numbered"] = new.rstrip("0123") == old.rstrip("0123")
    signs["respells_case"] = new.lower().replace("_", "") == old.lower().replace("_", "")
    signs["respells_prefix"] = old[1:] == new
    signs["respells_inner_digit"] = any(map(str.isdigit, old[:-1])) and not any(map(str.isdigit, new))


def _fault_signs(
    analysis: TextAnalysis, proposal: Proposal, gone: Counter[str], come: Counter[str], signs: Signs
) -> None:
    lexed, edit = analysis.lexed, proposal.edit
    lines = lexed.line_at(edit.start) - lexed.line_at(analysis.fault_offset)
    signs["fault_line"] = not lines
    signs["lines_before" if lines < 0 else "lines_after"] = log2(1 + abs(lines)) / 3
    signs["fault_token"] = abs(lexed.token_at(edit.start) - lexed.token_at(analysis.fault_offset)) <= 1
    brackets = Counter({word: analysis.counts[word] - gone[word] + come[word] for word in (*CLOSERS, *OPENERS)})
    was, now = imbalance(analysis.counts), imbalance(brackets)
    signs["balances"] = now < was
    signs["unbalanced"] = now > 0
    signs["removes_error"] = any(map(analysis.is_error, gone))
    signs["adds_error"] = any(map(analysis.is_error, come))
