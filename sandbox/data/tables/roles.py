"""Which columns of a table are the targets, which the inputs, and which are left out."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from sandbox.data.dataset import are_class_numbers, are_whole
from sandbox.data.tables import cells
from sandbox.data.tables.columns import Reading, Settings, understand
from sandbox.data.tables.notes import Note, quoted
from sandbox.data.tables.table import Table
from sandbox.errors import InputError
from sandbox.notation import counted

TARGET_NAMES = ("target", "label", "class", "outcome", "species")
LIKELY_TARGET_NAMES = ("survived", "diagnosis", "labels", "classes")
IDENTIFIER = re.compile(
    r"(?i:(.*[ _.-])?(id|code|code number)|index|idx|row(names)?|no\.?|nr\.?|#|unnamed.*)"
    r"|.*[a-z]I[dD]"
)
MOST_CATEGORIES, MOST_LABEL_RANGE = 50, 30
# Fewer rows than this are too few to hold any out, or to tell an identifier by its values.
FEWEST_TO_JUDGE = 10
MOST_TRUTH_TABLE_ROWS = 64
CONSTANT, ROW_INDEX = "constant", "a row index"


@dataclass(frozen=True)
class Wishes:
    """What the user has said. Whatever is None is judged from the table."""

    targets: tuple[int, ...] | None = None
    inputs: tuple[int, ...] | None = None
    as_classes: bool | None = None
    decimal: str = ""
    columns: Mapping[int, Settings] = field(default_factory=dict)

    def of_column(self, at: int) -> Settings:
        return self.columns.get(at, Settings())


@dataclass(frozen=True, eq=False)
class Plan:
    """How a table is understood: the user's wishes, and a guess for all the rest."""

    table: Table
    wishes: Wishes
    readings: Sequence[Reading]
    targets: tuple[int, ...]
    inputs: tuple[int, ...]
    as_classes: bool
    # For each column, why it would do no good as an input, if it would not.
    reasons: Sequence[str]
    is_truth_table: bool
    guesses: Sequence[Note]


def plan(table: Table, wishes: Wishes) -> Plan:
    if len(table.series) < 2:
        raise InputError("found one column; a table needs an input and a target")
    readings = [
        understand(table, series, wishes.of_column(at), wishes.decimal)
        for at, series in enumerate(table.series)
    ]
    reasons = [_why_left_out(table, at, reading) for at, reading in enumerate(readings)]
    targets, guesses = wishes.targets, list[Note]()
    if targets is None:
        free = [at for at in range(len(readings)) if at not in (wishes.inputs or ())]
        targets, guesses = _guess_targets(table, readings, reasons, free or [len(readings) - 1])
    others = [at for at in range(len(readings)) if at not in targets]
    inputs = wishes.inputs
    if inputs is None:
        inputs = tuple(at for at in others if not reasons[at] or at in wishes.columns)
        # A lone column that counts 1, 2, 3 is what a curve is drawn over.
        numeric = [at for at in others if readings[at].is_numeric]
        inputs = inputs or tuple([at for at in numeric if reasons[at] != ROW_INDEX] or numeric)
        # With no other column, the targets are learnt from themselves, as by an encoder.
        inputs = inputs if others else targets
        guesses += _left_out(table, {at: reasons[at] for at in others if at not in inputs})

    is_truth_table = _is_truth_table([readings[at] for at in inputs])
    chosen, as_classes = [readings[at] for at in targets], wishes.as_classes
    if as_classes is None and len(chosen) == 1:
        as_classes, notes = _guess_task(chosen[0], is_truth_table)
        guesses += notes
    elif as_classes is None:
        as_classes = is_one_hot(chosen)
    guesses += [note for at in sorted({*inputs, *targets}) for note in readings[at].guesses]
    notes = [*table.notes, *guesses]
    return Plan(
        table, wishes, readings, targets, inputs, as_classes, reasons, is_truth_table, notes
    )


def is_one_hot(readings: Sequence[Reading]) -> bool:
    if len(readings) < 2 or not all(map(is_zeros_and_ones, readings)):
        return False
    sums = np.sum([reading.values for reading in readings], axis=0)
    return bool((sums[~np.isnan(sums)] == 1).all())


def _guess_targets(
    table: Table, readings: Sequence[Reading], reasons: Sequence[str], free: list[int]
) -> tuple[tuple[int, ...], list[Note]]:
    names = table.layout.names
    named = [at for at in free if cells.plain(names[at]) in TARGET_NAMES]
    likely = [at for at in free if cells.plain(names[at]) in LIKELY_TARGET_NAMES]
    usable = [at for at in free if not reasons[at]] or free
    first, last = usable[0], usable[-1]
    if len(free) == 1 or (named in ([first], [last]) and not likely):
        return ((named or free)[0],), []
    named = [*likely, *named]
    if _is_truth_table([readings[at] for at in usable]) and len(readings[free[-1]].present):
        # Every row has its own answer, so the last column may look like an identifier.
        last = free[-1]
    targets: tuple[int, ...]
    targets, why = (last,), "the last usable column"
    if named:
        targets, why = (named[-1],), "by its name"
    elif not table.layout.has_header and _are_numbered_or_named(readings[first]):
        # Pixels at the edge of a picture are constant, or nearly so.
        is_padded = reasons[free[-1]] == CONSTANT
        has_gaps = len(readings[last].present) < 0.98 * len(readings[first].present)
        if is_padded or has_gaps or not _are_labels(readings[last]):
            targets, why = (first,), "the first usable column, which looks like labels"
    if targets == (last,) and not named and (group := _one_hot_ending(readings, usable)):
        targets, why = group, "which mark one class in each row"
    rivals = [*named, last, *(at for at in usable if _are_labels(readings[at])), first]
    others = [names[at] for at in dict.fromkeys(rivals) if at not in targets][:3]
    text = f"The target is a guess: {quoted([names[at] for at in targets])}, {why}."
    return targets, [
        Note(f"{text} It could also be {quoted(others)}." if others else text, "--target COLUMN")
    ]


def _one_hot_ending(readings: Sequence[Reading], usable: list[int]) -> tuple[int, ...]:
    """The fewest last columns that are one-hot together, leaving at least one input."""
    for count in range(2, len(usable)):
        if not is_zeros_and_ones(readings[usable[-count]]):
            break
        if is_one_hot([readings[at] for at in usable[-count:]]):
            return tuple(usable[-count:])
    return ()


def _guess_task(target: Reading, is_truth_table: bool) -> tuple[bool, list[Note]]:
    if not target.is_numeric or is_zeros_and_ones(target):
        return True, []
    numbers, name = target.present, target.column.name
    if not are_whole(numbers) or (count := len(np.unique(numbers))) > MOST_CATEGORIES:
        return False, []
    if are_class_numbers(numbers) or (is_truth_table and count == len(numbers)):
        text = f'"{name}" has {count} different whole numbers, which are taken for classes.'
        return True, [Note(text, "--task regression")]
    text = f'"{name}" has {count} different whole numbers, which are taken for a quantity.'
    return False, [Note(text, "--task classes")] if 2 * count <= len(numbers) else []


def _why_left_out(table: Table, at: int, reading: Reading) -> str:
    count, values, layout = len(table), reading.present, table.layout
    if 2 * len(values) <= count - len(table.misfits):
        return "mostly empty"
    if not len(values) or values.min() == values.max():
        # Very long numbers differ only in digits that a float does not keep.
        return "an identifier" if values.max(initial=0) > 2**53 else CONSTANT if count > 1 else ""
    if reading.is_numeric and not are_whole(values):
        return ""
    distinct = len(np.unique(values))
    if at == 0 and layout.has_header and not layout.titles[layout.places[0]]:
        return ROW_INDEX if 2 * distinct > count else ""
    if IDENTIFIER.fullmatch(reading.column.name) and 2 * distinct > count:
        return "an identifier"
    if not reading.is_numeric:
        is_free = count >= FEWEST_TO_JUDGE and 2 * distinct > len(values)
        if is_free and distinct > 0.75 * len(values):
            return "an identifier or free text"
        return "too many different words" if is_free or distinct > MOST_CATEGORIES else ""
    if count < FEWEST_TO_JUDGE:
        return ""
    are_years = values.min() >= 1800 and values.max() <= 2100
    counts_rows = np.ptp(values) < count and distinct == len(values) and not are_years
    is_serial = (
        at == 0 and not layout.has_header and np.median(values) > 1e5 and distinct > 0.85 * count
    )
    return "an identifier" if counts_rows or is_serial else ""


def _left_out(table: Table, reasons: Mapping[int, str]) -> list[Note]:
    names: dict[str, list[str]] = defaultdict(list)
    for at, reason in reasons.items():
        names[reason].append(table.layout.names[at])
    return [
        Note(
            f"Left out {'column' if len(group) == 1 else counted(len(group), 'column') + ','} "
            f"{quoted(group)}: {reason}.",
            "--inputs COLUMN …",
        )
        for reason, group in names.items()
    ]


def _is_truth_table(inputs: Sequence[Reading]) -> bool:
    """Each row is another case of a few bits, so there is no unseen case to hold out."""
    count = len(inputs[0].values) if inputs else 0
    if not inputs or (count > MOST_TRUTH_TABLE_ROWS and count != 2 ** len(inputs)):
        return False
    if not all(len(np.unique(each.values)) == 2 for each in inputs):
        return False
    return len(np.unique([each.values for each in inputs], axis=1).T) == count


def _are_labels(reading: Reading) -> bool:
    numbers = reading.present
    if not reading.is_numeric or not len(numbers):
        return not reading.is_numeric
    return are_whole(numbers) and float(np.ptp(numbers)) < min(MOST_LABEL_RANGE, len(numbers) / 2)


def _are_numbered_or_named(reading: Reading) -> bool:
    return _are_labels(reading) and (not reading.is_numeric or reading.present.min() <= 1)


def is_zeros_and_ones(reading: Reading) -> bool:
    if not reading.is_numeric:
        return tuple(map(cells.plain, reading.column.categories)) in (
            ("false", "true"),
            ("no", "yes"),
        )
    return bool(np.isin(reading.present, (0, 1)).all())
