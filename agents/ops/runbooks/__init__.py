"""A team's Markdown runbooks, searched by the section."""
