"""The settings of the fit and of resampling."""

from collections.abc import Iterable
from enum import StrEnum

from softmode.analysis import limits
from softmode.analysis.fields import record
from softmode.analysis.settings.kinds import Checked, Choice, Number, Whole, names_in

# Above this VIF a weight's error is over three times what it would be with uncorrelated features.
VIF_LIMIT = 10.0

# Far beyond where every weight is 0, yet the square of 1/α is still a number.
LARGEST_ALPHA = 1e150


class Resample(StrEnum):
    AUTO = "auto"
    ROWS = "rows"
    BLOCKS = "blocks"


class Order(StrEnum):
    CLUSTERED = "clustered"


type FeatureOrder = (
    Order | tuple[str, ...] | None
)  # the names are terms that come first; None is the file's order


class OrderChoice(Choice[FeatureOrder]):
    def converted(self, value: object) -> FeatureOrder:
        if isinstance(value, Iterable) and not isinstance(value, str):
            return names_in(value)
        return super().converted(value)


@record
class Fitting(Checked):
    alpha: Number[float | None] = Number[float | None](
        None, "Alpha", "--alpha", f"0 is OLS; default: the smallest with max VIF <= {VIF_LIMIT:g}", "A"
    ).within(0, LARGEST_ALPHA)
    order: OrderChoice = OrderChoice(None, "The order", "--order", "the order of the features").among(
        {None: "As in the file", Order.CLUSTERED: "Clustered"}
    )
    resample: Choice[Resample] = Choice(
        Resample.AUTO, "The unit to resample", "--resample", "rows is the plain bootstrap"
    ).among(
        {
            Resample.AUTO: "As the data suggests",
            Resample.ROWS: "Single rows",
            Resample.BLOCKS: "Blocks of neighbouring rows",
        }
    )
    # An SD needs two values.
    n_resamples: Whole[int] = Whole(
        500, "The number of resamples", "--resamples", "how often the model is refitted", "B"
    ).within(2, limits.MAX_RESAMPLES)
    sample_size: Whole[int | None] = Whole[int | None](
        None, "The sample size", "--sample-size", "rows in each resample; default: all"
    ).within(limits.MIN_ROWS)
    seed: Whole[int] = Whole(0, "The seed", "--seed", "the same seed gives the same numbers", "S").within(0)
    level: Number[float] = Number(
        0.95,
        "The intervals' level",
        "--level",
        "the share of new rows that a prediction interval covers",
        "P",
    ).within(0.5, 0.999)
