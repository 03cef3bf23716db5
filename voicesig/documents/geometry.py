"""Places on a page as it is shown: inside its crop box, and after its rotation."""

from typing import Self

from pydantic import BaseModel, Field, model_validator

_ROUNDING = 1e-6  # A box dragged to the edge may pass it by this much.


class Box(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """A rectangle in fractions of the page, from its top left corner. Pages count from 0."""

    page: int = Field(ge=0)
    x: float = Field(ge=0, lt=1)
    y: float = Field(ge=0, lt=1)
    width: float = Field(gt=0, le=1)
    height: float = Field(gt=0, le=1)

    @model_validator(mode="after")
    def _lies_on_the_page(self) -> Self:
        if max(self.x + self.width, self.y + self.height) > 1 + _ROUNDING:
            raise ValueError("the box runs off the page")
        return self


class PageSize(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """In points."""

    width: float = Field(gt=0)
    height: float = Field(gt=0)
