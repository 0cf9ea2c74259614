"""Google's services for asking about data, and the search that stands in for one of them."""

from agents.analytics.services.dataplex import Dataplex
from agents.analytics.services.insights import Insight, Insights
from agents.analytics.services.search import Match, search_schema

__all__ = ["Dataplex", "Insight", "Insights", "Match", "search_schema"]
