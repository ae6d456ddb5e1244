"""Critics: asking a model whether an action worked, and scoring what it says."""
