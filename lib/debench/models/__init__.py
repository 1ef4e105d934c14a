"""The design of a comparison, and the negative binomial and linear fits under it. Methods know only `Model`."""
