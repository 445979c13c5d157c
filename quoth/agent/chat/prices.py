"""What a model's tokens cost. An unlisted price is shown as unknown, and counted as a high one."""

from contextlib import suppress
from dataclasses import dataclass

import genai_prices
from genai_prices.types import PriceCalculation

from quoth.agent.budget import CAUTIOUS_PRICE
from quoth.agent.chat.wire import TokenCounts
from quoth.records.steps import Usage


@dataclass(frozen=True)
class Prices:
    model: str
    url: str
    own: tuple[float, float] | None
    """Dollars for a million tokens in and out, if they are not to be looked up."""

    @property
    def known(self) -> bool:
        return self.usage(TokenCounts(1, 1)).cost is not None

    @property
    def context_tokens(self) -> int | None:
        listed = self._listed(TokenCounts(1, 1))
        return listed.model.context_window if listed else None

    def usage(self, counts: TokenCounts) -> Usage:
        cost = None
        if self.own:
            cost = _cost(counts, self.own)
        elif listed := self._listed(counts):
            cost = float(listed.total_price)
        return Usage(
            calls=1,
            input_tokens=counts.input,
            output_tokens=counts.output,
            cost=cost,
            assumed_cost=_cost(counts, CAUTIOUS_PRICE) if cost is None else 0.0,
        )

    def _listed(self, counts: TokenCounts) -> PriceCalculation | None:
        used = genai_prices.Usage(
            input_tokens=counts.input,
            output_tokens=counts.output,
            cache_read_tokens=counts.cache_read,
            cache_write_tokens=counts.cache_written,
        )
        # Behind a proxy, only the model's name says whose it is.
        for url in (self.url, None):
            with suppress(LookupError):
                return genai_prices.calc_price(used, self.model, provider_api_url=url)
        return None


def _cost(counts: TokenCounts, price: tuple[float, float]) -> float:
    return (counts.input * price[0] + counts.output * price[1]) / 1e6
