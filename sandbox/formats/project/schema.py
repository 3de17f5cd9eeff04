"""The keys of a project file. docs/file-format.md says what they mean."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from sandbox import limits
from sandbox.exercises.measures import LearnerActivity
from sandbox.exercises.pages import MOST_PAGES, Exercise, Page
from sandbox.exercises.questions import Answer
from sandbox.workspace.document import LONGEST_STUDENT_NAME
from sandbox.workspace.pins import LONGEST_NAME, MOST_PINS

FORMAT = "mlp-sandbox"
VERSION = 2

Matrix = list[list[float]]
Index = Annotated[int, Meta(ge=0, le=limits.ROWS)]
Width = Annotated[int, Meta(ge=1)]
Amount = Annotated[float, Meta(ge=0)]
Seed = Annotated[int, Meta(ge=0, le=limits.SEED)]
Steps = Annotated[int, Meta(ge=0, le=limits.STEPS)]


class Section(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A key that is not known is refused: dropping it would lose what the user wrote."""


class CutEdge(Section):
    source: Index = field(name="from")
    unit: Index = field(name="to")
    weight: float


class Layer(Section, kw_only=True):
    units: Width | None = None
    weights: Matrix | None = None
    biases: list[float] | None = None
    activation: str | list[str]
    names: list[str] | None = None
    switched_off: list[bool] | None = None
    locked_weights: bool | list[list[bool]] = False
    locked_biases: bool | list[bool] = False
    cut: list[CutEdge] = field(default_factory=list)


class Init(Section, omit_defaults=False):
    scheme: str = "xavier"
    scale: Amount = 1.0
    seed: Seed = 0
    bias: float = 0.0


class Scale(Section):
    shift: list[float]
    spread: list[Annotated[float, Meta(gt=0)]]


class Scaling(Section):
    inputs: Scale
    targets: Scale | None = None


class Network(Section, kw_only=True):
    inputs: Width | None = None
    scaling: Scaling | bool = False
    features: Annotated[list[str], Meta(min_length=1, max_length=limits.UNITS)] | None = None
    init: Init | None = None
    layers: Annotated[list[Layer], Meta(min_length=1)]


class Recipe(Section, omit_defaults=False):
    name: str
    size: int = 200
    noise: float = 0.1
    held_out_share: float = 0.3
    seed: int = 0
    classes: int = 2
    label_noise: float = 0.0
    extra: int = 0


class Column(Section):
    name: str
    categories: list[str] = field(default_factory=list)
    decimal: Literal["", ".", ","] = ""
    unit: str = ""
    fill: float | str | None = None
    missing: list[str] = field(default_factory=list)


class Pictures(Section):
    height: Width
    width: Width
    ink: Literal["dark", "light", "either"] = "either"
    brightest: Amount = 255.0
    centred: bool = False
    reconstructs: bool = False
    # In place of `x`: a byte for each pixel, compressed with zlib, in base64.
    pixels: bytes | None = None


class Text(Section):
    context: Width
    # In place of `x` and `y`.
    items: list[str] | None = None


class Data(Section):
    # Its rows come first. Any that the file has follow them.
    built_in: Literal["digits", "names"] | None = None
    pictures: Pictures | None = None
    text: Text | None = None
    name: str = ""
    credit: str = ""
    recipe: Recipe | None = None
    table: list[tuple[str, Literal["input", "target", "unused"]]] = field(default_factory=list)
    inputs: list[Column | str] | None = None
    targets: list[str] | None = None
    classes: list[str] | None = None
    x: list[list[float] | float] | None = None
    y: list[float | list[float]] | None = None
    # Of text given as items, it counts the items.
    held_out: list[Index] | None = None


class Training(Section, omit_defaults=False):
    loss: str | None = None
    reduction: str = "mean"
    optimizer: str = "sgd"
    learning_rate: Amount | None = None
    l2: Amount = 0.0
    l1: Amount = 0.0
    dropout: Amount = 0.0
    batch_size: Annotated[int, Meta(ge=1)] | None = None
    shuffle: bool = True
    stop_at_loss: Annotated[float, Meta(gt=0)] | None = None
    patience: Annotated[int, Meta(ge=1)] | None = None


class Start(Section):
    """What a page of an exercise may bring of its own."""

    network: Network | None = None
    training: Training | None = None
    data: Data | None = None
    # Its weights have been trained on its data already.
    pretrained: bool = False


class Checkpoint(Section):
    step: Steps
    parameters: list[float]
    updates: Steps = 0
    memory: dict[str, list[float]] = field(default_factory=dict)


class Resume(Section):
    """Flat lists, in the order of the layers: a layer's weights row by row, then its biases."""

    start: list[float] | None = None
    pretrained: bool = False
    # The weights of the step with the lowest held-out loss, for going back there.
    checkpoint: Checkpoint | None = None
    best: tuple[Steps, float] | None = None
    updates: Steps = 0
    memory: dict[str, list[float]] = field(default_factory=dict)


class History(Section):
    # The step, the loss, the held-out loss, and each layer's gradient norm.
    points: Annotated[
        list[tuple[Steps, Amount, Amount | None, list[Amount]]], Meta(max_length=10_000)
    ]
    last_edit: Steps | None = None
    # One for each point, if there is a penalty.
    penalties: list[Amount] = field(default_factory=list)


class Run(Section, kw_only=True):
    """Without `data`, it has the file's own."""

    step: Steps = 0
    network: Network
    training: Training | None = None
    data: Data | None = None
    resume: Resume | None = None
    history: History | None = None


class Pin(Run, kw_only=True):
    name: Annotated[str, Meta(max_length=LONGEST_NAME)] = ""
    # For the landscape: some of its steps, and the parameters at each.
    path_steps: list[Steps] = field(default_factory=list)
    path: Annotated[Matrix, Meta(max_length=1000)] = field(default_factory=list)


Pins = Annotated[list[Pin], Meta(max_length=MOST_PINS)]


class PageWork(Run, kw_only=True):
    page: Index
    pins: Pins = field(default_factory=list)
    # By the question's place on the page, from 0.
    answers: dict[Index, Answer] = field(default_factory=dict)
    activity: LearnerActivity | None = None


class DraftPage(Section):
    page: Page
    set_up: Run
    goes_on: bool = False


class Draft(Section):
    pages: Annotated[list[DraftPage], Meta(max_length=MOST_PAGES)] = field(default_factory=list)
    personal: bool = False


class Project(Section, kw_only=True):
    schema: str | None = field(name="$schema", default=None)
    format: Annotated[str, Meta(examples=[FORMAT])]
    version: Annotated[int, Meta(ge=1)]
    title: str = ""
    student: Annotated[str, Meta(max_length=LONGEST_STUDENT_NAME)] = ""
    personal_seed: Seed | None = None
    step: Steps = 0
    exercise: Exercise | None = None
    network: Network
    training: Training | None = None
    data: Data | None = None
    resume: Resume | None = None
    history: History | None = None
    pins: Pins = field(default_factory=list)
    answers: dict[Index, Answer] = field(default_factory=dict)
    activity: LearnerActivity | None = None
    pages: Annotated[list[PageWork], Meta(max_length=MOST_PAGES)] = field(default_factory=list)
    origin: Run | None = None
    draft: Draft | None = None
